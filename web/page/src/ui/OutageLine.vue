<script setup lang="ts">
import { outage, state } from "../gateway/state";
</script>

<!-- It lies over the page, so that nothing moves when the network comes and goes. -->
<template>
  <div class="outage" role="status">
    <p v-if="outage && state">{{ outage.message }}</p>
  </div>
</template>
