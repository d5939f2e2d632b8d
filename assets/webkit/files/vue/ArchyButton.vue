<script setup lang="ts">
defineProps<{ kind?: "primary" | "destructive" | "quiet"; href?: string; submit?: boolean }>();
</script>

<template>
  <a v-if="href" class="archy-button" :data-kind="kind" :href="href"><slot /></a>
  <button v-else class="archy-button" :data-kind="kind" :type="submit ? 'submit' : 'button'"><slot /></button>
</template>
