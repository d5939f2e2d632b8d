<script setup lang="ts">
import { computed } from "vue";
import { useConversation } from "../chat/conversation";
import MessageList from "../chat/MessageList.vue";
import { useLoad } from "../gateway/load";
import type { Review } from "../gateway/types";

const linesShown = 300;

const props = defineProps<{ run: Review }>();
const conversation = useConversation(`runs/${props.run.id}`);

// A check, or an agent whose log we cannot read, has only what it prints.
const silent = computed(() => conversation.messages.value.length === 0 || props.run.testing);
const printed = useLoad<string>(
  () => (silent.value && props.run.live ? `sessions/${props.run.live}/history` : undefined),
  {
    every: 1500,
  },
);
const tail = computed(() => printed.data?.split("\n").slice(-linesShown).join("\n"));
</script>

<template>
  <MessageList :conversation="conversation">
    <pre v-if="tail" class="well padded">{{ tail }}</pre>
    <p class="notice" role="status">{{ run.status }}</p>
  </MessageList>
</template>
