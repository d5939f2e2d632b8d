<script setup lang="ts">
import type { DiffLine } from "../gateway/types";
import { TextLine } from "./TextLine";

defineProps<{ line: DiffLine }>();
const signs = { added: "+", removed: "−", same: "", gap: "⋯" };
</script>

<template>
  <div class="diff-row" :class="line.kind">
    <span class="gutter">{{ line.new ?? line.old }}</span>
    <span class="sign">{{ signs[line.kind] }}</span>
    <span><TextLine :line="line.spans" /></span>
  </div>
</template>
