<script setup lang="ts">
import { RouterLink } from "vue-router";
import type { Run } from "../gateway/types";
import StateBadge from "../ui/StateBadge.vue";
import { dotted } from "../ui/words";

defineProps<{ run: Run }>();
</script>

<template>
  <div class="tile" :class="{ urgent: run.needs_you }">
    <RouterLink :to="`/run/${run.id}`" class="tile-link">
      <span class="tile-head">
        <strong class="clamp">{{ run.title }}</strong>
        <StateBadge :badge="run.badge" />
      </span>
      <span class="clamp">{{ run.status }}</span>
      <small class="one-line">{{ dotted(run.place, run.updated) }}</small>
    </RouterLink>
  </div>
</template>
