<script setup lang="ts">
import { useTemplateRef } from "vue";

const emit = defineEmits<{ chosen: [files: File[]] }>();
const camera = useTemplateRef("camera");
const library = useTemplateRef("library");

function take({ target }: Event) {
  const input = target as HTMLInputElement;
  emit("chosen", [...(input.files ?? [])]);
  input.value = ""; // The same file can then be chosen again.
}

defineExpose({ takePhoto: () => camera.value?.click(), chooseFiles: () => library.value?.click() });
</script>

<template>
  <input ref="camera" type="file" accept="image/*" capture="environment" hidden @change="take" />
  <input ref="library" type="file" multiple hidden @change="take" />
</template>
