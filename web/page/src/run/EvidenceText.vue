<script setup lang="ts">
import { watch } from "vue";
import { withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import type { Block, Evidence, List } from "../gateway/types";
import TextBlocks from "../text/TextBlocks.vue";
import NotLoaded from "../ui/NotLoaded.vue";

const props = defineProps<{ run: string; evidence: Evidence }>();
const emit = defineEmits<{ read: [digest: string] }>();
const text = useLoad<List<Block>>(() => {
  const { digest, kind } = props.evidence;
  return withQuery(`runs/${props.run}/evidence`, { digest, kind });
});
watch(
  () => text.data,
  (blocks) => blocks !== undefined && emit("read", props.evidence.digest),
);
</script>

<template>
  <NotLoaded v-if="text.data === undefined" :from="text" />
  <p v-else-if="evidence.bytes === 0">It is empty.</p>
  <TextBlocks v-else :blocks="text.data" />
</template>
