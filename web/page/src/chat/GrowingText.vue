<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from "vue";

defineProps<{ label: string }>();
const emit = defineEmits<{ send: [] }>();
const text = defineModel<string>({ required: true });
const area = useTemplateRef("area");

watchPostEffect(() => {
  if (!area.value) return;
  const { style } = area.value;
  style.height = "";
  if (text.value) style.height = `${area.value.scrollHeight + 2}px`;
});

/** Enter sends from a real keyboard. On a touch screen it is the only way to make a new line. */
function enter(event: KeyboardEvent) {
  const byTouch = matchMedia("(pointer: coarse)").matches && !event.ctrlKey && !event.metaKey;
  if (event.shiftKey || event.isComposing || byTouch) return;
  event.preventDefault();
  emit("send");
}
</script>

<!-- It does not use v-model, which leaves out the word that a phone's keyboard is still composing. -->
<template>
  <textarea
    ref="area"
    class="archy-input growing"
    rows="1"
    :value="text"
    :aria-label="label"
    :placeholder="label"
    @input="text = ($event.target as HTMLTextAreaElement).value"
    @keydown.enter="enter"
  />
</template>
