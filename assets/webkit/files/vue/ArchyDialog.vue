<script setup lang="ts">
import { useId, useTemplateRef, watchPostEffect } from "vue";

defineProps<{ title: string }>();
const open = defineModel<boolean>({ required: true });
const dialog = useTemplateRef<HTMLDialogElement>("dialog");
const heading = useId();
watchPostEffect(() => (open.value ? dialog.value?.showModal() : dialog.value?.close()));
</script>

<template>
  <dialog ref="dialog" class="archy-dialog" :aria-labelledby="heading" @close="open = false">
    <div class="archy-stack">
      <h2 :id="heading">{{ title }}</h2>
      <slot />
    </div>
  </dialog>
</template>
