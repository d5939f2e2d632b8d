<script setup lang="ts">
import { withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import { pictureAddress } from "../gateway/transfer";
import type { FileContext } from "./comments";

const props = defineProps<{ file: FileContext; side: "Before" | "After" }>();
const image = useLoad<string | null>(() => {
  const { subject, change, path } = props.file;
  return withQuery(`${subject}/image`, { change, path, before: props.side === "Before" });
});
</script>

<template>
  <figure v-if="image.data !== null">
    <figcaption>
      <small>{{ side }}</small>
    </figcaption>
    <img
      v-if="image.data"
      class="picture"
      :src="pictureAddress(image.data)"
      :alt="`${file.path}, ${side.toLowerCase()}`"
    />
    <p v-else>{{ image.failure?.message ?? "Loading…" }}</p>
  </figure>
</template>
