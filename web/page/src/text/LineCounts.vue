<script setup lang="ts">
defineProps<{ of: { added: number; removed: number } }>();
</script>

<template>
  <small v-if="of.added || of.removed" class="line-counts">
    <span class="more">+{{ of.added }}</span> <span class="fewer">−{{ of.removed }}</span>
  </small>
</template>
