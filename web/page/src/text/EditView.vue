<script setup lang="ts">
import { computed, ref } from "vue";
import { shortPath } from "../gateway/state";
import type { FileEdit } from "../gateway/types";
import DiffRow from "./DiffRow.vue";
import LineCounts from "./LineCounts.vue";

const props = defineProps<{ edit: FileEdit; folder?: string; unfolded?: boolean }>();
const open = ref(props.unfolded);

const title = computed(() => {
  const { path, verb } = props.edit;
  const inside = props.folder && path.startsWith(`${props.folder}/`);
  const name = inside ? path.slice(props.folder.length + 1) : shortPath(path);
  return verb.startsWith("Move to ") ? verb.replace("Move", `Move ${name}`) : `${verb} ${name}`;
});
</script>

<template>
  <details class="well" :open="open" @toggle="open = ($event.target as HTMLDetailsElement).open">
    <summary>
      <span class="archy-grow anywhere">{{ title }}</span>
      <LineCounts :of="edit" />
    </summary>
    <template v-if="open"><DiffRow v-for="(line, i) in edit.lines" :key="i" :line="line" /></template>
  </details>
</template>
