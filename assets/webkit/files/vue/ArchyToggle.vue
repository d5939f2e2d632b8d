<script setup lang="ts">
defineProps<{ label: string }>();
const on = defineModel<boolean>({ required: true });
</script>

<template>
  <label class="archy-toggle">
    <span>{{ label }}</span>
    <input v-model="on" type="checkbox" role="switch" />
  </label>
</template>
