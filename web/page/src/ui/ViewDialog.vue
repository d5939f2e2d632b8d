<script setup lang="ts">
import { ArchyButton } from "@kit";
import SheetDialog from "./SheetDialog.vue";

defineProps<{ title: string }>();
defineEmits<{ close: [] }>();
</script>

<!-- A dialog with something to read or pick, and nothing typed to lose. -->
<template>
  <SheetDialog :title="title" dismissible @close="$emit('close')">
    <div class="archy-stack sheet-body" tabindex="-1" autofocus><slot /></div>
    <div class="sheet-foot buttons">
      <ArchyButton @click="$emit('close')">Close</ArchyButton>
      <slot name="buttons" />
    </div>
  </SheetDialog>
</template>
