<script setup lang="ts">
import { stateWords } from "../request.js";
import ArchyButton from "./ArchyButton.vue";

defineProps<{ state: keyof typeof stateWords; title?: string; detail?: string }>();
defineEmits<{ retry: [] }>();
</script>

<template>
  <section class="archy-state" :data-state="state" role="status">
    <h2>{{ title ?? stateWords[state][0] }}</h2>
    <p>{{ detail ?? stateWords[state][1] }}</p>
    <slot>
      <ArchyButton v-if="state !== 'loading' && state !== 'empty'" kind="primary" @click="$emit('retry')">Try again</ArchyButton>
    </slot>
  </section>
</template>
