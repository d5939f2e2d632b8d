<script setup lang="ts">
import type { Evidence } from "../gateway/types";
import ViewDialog from "../ui/ViewDialog.vue";
import EvidenceText from "./EvidenceText.vue";

defineProps<{ run: string; evidence: Evidence }>();
</script>

<template>
  <ViewDialog :title="evidence.name" class="wide"><EvidenceText :run="run" :evidence="evidence" /></ViewDialog>
</template>
