<script setup lang="ts">
defineProps<{ title: string }>();
</script>

<template>
  <section class="archy-card archy-stack">
    <div class="archy-header">
      <h2>{{ title }}</h2>
      <slot name="action" />
    </div>
    <slot />
  </section>
</template>
