<script setup lang="ts">
defineOptions({ inheritAttrs: false });
defineProps<{ label: string; problem?: string; multiline?: boolean; options?: string[] }>();
const text = defineModel<string | number>({ required: true });
</script>

<template>
  <label class="archy-field">
    <span>{{ label }}</span>
    <select v-if="options" v-model="text" v-bind="$attrs" :aria-invalid="!!problem">
      <option v-for="option in options" :key="option">{{ option }}</option>
    </select>
    <textarea v-else-if="multiline" v-model="text" rows="4" v-bind="$attrs" :aria-invalid="!!problem" />
    <input v-else v-model="text" v-bind="$attrs" :aria-invalid="!!problem" />
    <small v-if="problem" data-state="invalid" role="alert">{{ problem }}</small>
  </label>
</template>
