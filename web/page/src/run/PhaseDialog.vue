<script setup lang="ts">
import type { SealedWork } from "../gateway/types";
import TextBlocks from "../text/TextBlocks.vue";
import ViewDialog from "../ui/ViewDialog.vue";
import SealedPapers from "./SealedPapers.vue";

defineProps<{ run: string; title: string; work: SealedWork }>();
</script>

<template>
  <ViewDialog :title="title" class="wide">
    <small>{{ work.decision }}</small>
    <TextBlocks :blocks="work.summary" />
    <SealedPapers :run="run" :work="work" />
  </ViewDialog>
</template>
