<script setup lang="ts">
import { ArchyState } from "@kit";
import type { Failure } from "../gateway/api";

defineProps<{ from: { failure?: Failure; refresh(): unknown } }>();
</script>

<!-- It stands in for something that has not been read yet, or could not be. -->
<template>
  <ArchyState v-if="!from.failure" state="loading" class="patient" />
  <ArchyState v-else-if="from.failure.kind === 'Offline'" state="offline" @retry="from.refresh()" />
  <ArchyState
    v-else
    state="error"
    title="This cannot be shown"
    :detail="from.failure.message"
    @retry="from.refresh()"
  />
</template>
