<script setup lang="ts">
import { ArchyBadge } from "@kit";
import type { Badge } from "../gateway/types";

defineProps<{ badge: Badge }>();
</script>

<template>
  <ArchyBadge v-if="badge.text" :tone="badge.tone || undefined">{{ badge.text }}</ArchyBadge>
</template>
