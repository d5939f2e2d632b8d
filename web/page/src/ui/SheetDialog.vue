<script setup lang="ts">
import { ArchyDialog } from "@kit";

const props = defineProps<{ title: string; dismissible?: boolean }>();
const emit = defineEmits<{ close: [] }>();

/** The backdrop's taps come to the dialog itself, from outside its box. */
function tapped({ target, currentTarget, clientX, clientY }: MouseEvent) {
  const { left, right, top, bottom } = (currentTarget as Element).getBoundingClientRect();
  const outside = clientX < left || clientX > right || clientY < top || clientY > bottom;
  if (props.dismissible && target === currentTarget && outside) emit("close");
}
</script>

<template>
  <ArchyDialog :model-value="true" :title="title" class="sheet" @update:model-value="$emit('close')" @click="tapped">
    <slot />
  </ArchyDialog>
</template>
