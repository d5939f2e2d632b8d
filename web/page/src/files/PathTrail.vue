<script setup lang="ts">
import { computed } from "vue";
import { RouterLink } from "vue-router";
import type { Session } from "../gateway/types";
import LineIcon from "../ui/LineIcon.vue";
import { baseName } from "../ui/words";

const props = defineProps<{ session: Session; path: string }>();
const parent = computed(() => props.path.slice(0, Math.max(props.path.lastIndexOf("/"), 0)));
</script>

<template>
  <RouterLink
    v-if="path"
    :to="{ query: { folder: parent || undefined } }"
    class="archy-button picker"
    data-kind="quiet"
    replace
  >
    <LineIcon name="up" />
    <span class="one-line">{{ parent || baseName(session.workspace) }}</span>
  </RouterLink>
</template>
