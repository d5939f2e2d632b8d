<script setup lang="ts">
import { computed } from "vue";
import { offerLink } from "../text/links";
import { piecesOf } from "./history";

const props = defineProps<{ start: number; text: string; query: string; current?: number }>();
const pieces = computed(() => piecesOf(props, props.query));
</script>

<template>
  <div>
    <template v-for="(piece, i) in pieces" :key="i">
      <mark v-if="piece.match !== undefined" :class="{ current: piece.match === current }">{{ piece.text }}</mark>
      <a
        v-else-if="piece.link"
        class="inline-link"
        :href="piece.text"
        rel="noreferrer"
        @click.prevent="offerLink(piece.text)"
        >{{ piece.text }}</a
      >
      <template v-else>{{ piece.text }}</template>
    </template>
  </div>
</template>
