<script setup lang="ts">
defineProps<{ label: string; options: { value: string; title: string }[] }>();
const chosen = defineModel<string>({ required: true });
</script>

<template>
  <div class="segments" role="group" :aria-label="label">
    <button
      v-for="option in options"
      :key="option.value"
      type="button"
      :aria-pressed="option.value === chosen"
      @click="chosen = option.value"
    >
      {{ option.title }}
    </button>
  </div>
</template>
