<script setup lang="ts">
defineProps<{ tone?: "success" | "warning" | "error" | "info" }>();
</script>

<template>
  <span class="archy-badge" :data-tone="tone"><slot /></span>
</template>
