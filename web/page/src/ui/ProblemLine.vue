<script setup lang="ts">
import { ArchyAlert } from "@kit";

defineProps<{ text?: string }>();
</script>

<template>
  <ArchyAlert v-if="text" state="error" class="lines">{{ text }}</ArchyAlert>
</template>
