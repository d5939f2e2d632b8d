<script setup lang="ts">
import type { Fact } from "../gateway/types";

defineProps<{ facts: Fact[] }>();
</script>

<template>
  <dl class="facts">
    <template v-for="fact in facts" :key="fact.label">
      <dt>{{ fact.label }}</dt>
      <dd>{{ fact.value }}</dd>
    </template>
  </dl>
</template>
