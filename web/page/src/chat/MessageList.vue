<script setup lang="ts">
import { ArchyButton } from "@kit";
import { nextTick, onMounted, onScopeDispose, ref, useTemplateRef } from "vue";
import { useAttempt } from "../ui/attempt";
import LineIcon from "../ui/LineIcon.vue";
import NotLoaded from "../ui/NotLoaded.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import type { Conversation } from "./conversation";
import MessageItem from "./MessageItem.vue";

/** Within this many pixels of the end, the list goes on following the agent. */
const nearEnd = 48;

const props = defineProps<{ conversation: Conversation; folder?: string }>();
const { newest, messages, earlier, readEarlier } = props.conversation;
const { busy, problem, attempt } = useAttempt();
const scroller = useTemplateRef("scroller");
const following = ref(true);
let lastTop = 0;

function toEnd() {
  following.value = true;
  scroller.value?.scrollTo(0, scroller.value.scrollHeight);
}

/** Only scrolling up stops the following. The end also moves away whenever a reply grows. */
function scrolled() {
  if (!scroller.value) return;
  const { scrollTop, scrollHeight, clientHeight } = scroller.value;
  if (scrollHeight - scrollTop - clientHeight < nearEnd) following.value = true;
  else if (scrollTop < lastTop) following.value = false;
  lastTop = scrollTop;
}

/** Opening a command's output must not push its first line out of view. */
function tapped({ target }: Event) {
  if ((target as Element).closest("details:not([open])")) following.value = false;
}

async function showEarlier() {
  const list = scroller.value!;
  following.value = false;
  const fromEnd = list.scrollHeight - list.scrollTop;
  await readEarlier();
  await nextTick();
  list.scrollTop = list.scrollHeight - fromEnd;
}

const sizes = new ResizeObserver(() => (following.value ? toEnd() : scrolled()));
onMounted(() => {
  sizes.observe(scroller.value!);
  sizes.observe(scroller.value!.firstElementChild!);
});
onScopeDispose(() => sizes.disconnect());
defineExpose({ toEnd });
</script>

<template>
  <div class="stage">
    <div
      ref="scroller"
      class="scroller"
      tabindex="0"
      role="region"
      aria-label="Conversation"
      @scroll="scrolled"
      @click="tapped"
    >
      <div class="messages">
        <NotLoaded v-if="!newest.data" :from="newest" />
        <ProblemLine :text="problem" />
        <ArchyButton v-if="earlier" :disabled="busy" @click="attempt(showEarlier)">Show earlier messages</ArchyButton>
        <MessageItem v-for="message in messages" :key="message.id" :message="message" :folder="folder" />
        <slot v-if="newest.data" />
      </div>
    </div>
    <ArchyButton v-if="!following" class="to-end" @click="toEnd"><LineIcon name="down" />Latest</ArchyButton>
  </div>
</template>
