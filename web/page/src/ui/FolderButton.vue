<script setup lang="ts">
import { ArchyButton } from "@kit";
import { shortPath } from "../gateway/state";
import { openDialog } from "./dialogs";
import FolderDialog from "./FolderDialog.vue";
import LineIcon from "./LineIcon.vue";

const dir = defineModel<string>({ required: true });

function pick() {
  openDialog(FolderDialog, { title: "Choose a folder", start: dir.value, choose: (chosen) => (dir.value = chosen) });
}
</script>

<template>
  <ArchyButton class="picker" :aria-label="`Folder: ${shortPath(dir) || 'none chosen'}`" @click="pick">
    <LineIcon name="folder" />
    <span class="one-line">{{ shortPath(dir) || "Choose a folder" }}</span>
  </ArchyButton>
</template>
