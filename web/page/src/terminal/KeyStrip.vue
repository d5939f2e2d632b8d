<script setup lang="ts">
import { ArchyButton } from "@kit";
import { onScopeDispose } from "vue";
import { keys, type Key } from "./keys";

const [repeatDelay, repeatPause] = [400, 60];

defineProps<{ held: number }>();
const emit = defineEmits<{ press: [key: Key] }>();
let timer: number | undefined;
let repeated = false;

function repeat(key: Key) {
  repeated = true;
  emit("press", key);
  timer = window.setTimeout(repeat, repeatPause, key);
}

function stop() {
  clearTimeout(timer);
}

/** A key is sent when it is let go, so that a finger can scroll the strip, or once it has been held. */
function down(key: Key) {
  stop();
  repeated = false;
  if (key.repeats) timer = window.setTimeout(repeat, repeatDelay, key);
}

function tapped(key: Key) {
  if (!repeated) emit("press", key);
  repeated = false;
}

onScopeDispose(stop);
</script>

<!-- No key takes the focus, which would put the software keyboard away. -->
<template>
  <div class="strip" role="toolbar" aria-label="Extra keys" @mousedown.prevent @contextmenu.prevent>
    <ArchyButton
      v-for="key in keys"
      :key="key.face"
      :aria-label="key.name ?? key.face"
      :aria-pressed="key.modifier ? (held & key.modifier) !== 0 : undefined"
      @pointerdown="down(key)"
      @pointerup="stop"
      @pointercancel="stop"
      @pointerleave="stop"
      @click="tapped(key)"
    >
      {{ key.face }}
    </ArchyButton>
  </div>
</template>
