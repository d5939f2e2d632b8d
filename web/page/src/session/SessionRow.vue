<script setup lang="ts">
import { RouterLink } from "vue-router";
import { isLive } from "../gateway/state";
import type { Session } from "../gateway/types";
import { showMenu } from "../ui/dialogs";
import IconButton from "../ui/IconButton.vue";
import LineIcon from "../ui/LineIcon.vue";
import StateBadge from "../ui/StateBadge.vue";
import { dotted } from "../ui/words";
import { sessionMenu } from "./actions";

defineProps<{ session: Session; withMenu?: boolean }>();
</script>

<template>
  <div class="tile" :class="{ urgent: session.needs_you, 'with-menu': withMenu }">
    <RouterLink :to="`/session/${session.id}`" class="tile-link">
      <span class="tile-head">
        <strong class="one-line">{{ session.name }}</strong>
        <StateBadge :badge="session.badge" />
      </span>
      <span v-if="session.doing" class="clamp">{{ session.doing }}</span>
      <code v-if="session.last_line" class="one-line last-line">{{ session.last_line }}</code>
      <small class="one-line">
        {{
          dotted(
            session.pinned && "Pinned",
            session.workspace_missing ? "Its folder is missing" : session.place,
            session.used,
          )
        }}
      </small>
    </RouterLink>
    <IconButton
      v-if="withMenu"
      :label="`Actions for ${session.name}`"
      icon="more"
      @click="showMenu(session.name, sessionMenu(session))"
    />
    <RouterLink
      v-else-if="isLive(session) && !session.paused"
      :to="`/session/${session.id}`"
      class="archy-button tile-action"
      aria-label="Resume"
    >
      <span>Resume</span><LineIcon name="right" />
    </RouterLink>
  </div>
</template>
