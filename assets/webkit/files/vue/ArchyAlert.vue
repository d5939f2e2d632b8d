<script setup lang="ts">
import type { Failure } from "../request.js";

defineProps<{ state: Failure | "success" }>();
</script>

<template>
  <p class="archy-alert" :data-state="state" :role="state === 'success' ? 'status' : 'alert'"><slot /></p>
</template>
