<script setup lang="ts">
import type { Line } from "../gateway/types";
import { TextLine } from "./TextLine";

defineProps<{ lines: Line[]; numbered?: boolean }>();
</script>

<template>
  <div class="code-lines" :class="{ numbered }" :style="{ '--digits': String(lines.length).length }">
    <div v-for="(line, i) in lines" :key="i">
      <span><TextLine :line="line" /></span>
    </div>
  </div>
</template>
