<script setup lang="ts">
import { computed, nextTick, onMounted, onScopeDispose, ref, shallowRef, useTemplateRef, watch } from "vue";
import { get } from "../gateway/api";
import { coalesced } from "../gateway/load";
import IconButton from "../ui/IconButton.vue";
import { repeat } from "../ui/lifetime";
import { report } from "../ui/toast";
import { chunksOf, patternOf, samePlace } from "./history";
import HistoryChunk from "./HistoryChunk.vue";
import { fontSize } from "./preferences";

const props = defineProps<{
  session: string;
  /** Says whether there has been output since it was last called. */
  outdated: () => boolean;
}>();
const emit = defineEmits<{ close: [] }>();
const scroller = useTemplateRef("scroller");
const field = useTemplateRef("field");

const text = shallowRef<string>();
const query = ref("");
const chunks = computed(() => chunksOf(text.value ?? "Loading…"));
/** Where each match begins. All are counted, and only those near the current one are marked. */
const matches = computed(() => {
  if (!query.value || !text.value) return [];
  return Array.from(text.value.matchAll(patternOf(query.value)), (match) => match.index);
});
const at = ref(0);
const current = computed<number | undefined>(() => matches.value[at.value]);
const currentChunk = computed(() => chunks.value.findLastIndex(({ start }) => start <= (current.value ?? -1)));
const tally = computed(() => {
  if (!query.value) return "";
  return matches.value.length > 0 ? `${at.value + 1} of ${matches.value.length}` : "None";
});

async function goTo(index: number) {
  at.value = (index + matches.value.length) % Math.max(matches.value.length, 1);
  await nextTick();
  scroller.value?.querySelector("mark.current")?.scrollIntoView({ block: "center" });
}
watch(query, () => goTo(-1));

const read = () => get<string>(`sessions/${props.session}/history`);

async function readFirst() {
  props.outdated();
  try {
    text.value = await read();
  } catch (thrown) {
    report(thrown);
    return emit("close");
  }
  await nextTick();
  scroller.value?.scrollTo(0, scroller.value.scrollHeight);
  await goTo(-1);
}
const firstRead = readFirst();

/** A search takes in new output, and keeps its match where it is on screen. A selection holds the text still. */
const readAgain = coalesced(async () => {
  const later = await read().catch(() => undefined); // The link says it, if the node is away.
  if (later === undefined || text.value === undefined || String(getSelection())) return;
  const markTop = () => scroller.value?.querySelector("mark.current")?.getBoundingClientRect().top;
  const topBefore = markTop();
  const place = samePlace(text.value, current.value ?? 0, later);
  text.value = later;
  if (topBefore === undefined) return goTo(-1);
  at.value = Math.max(
    matches.value.findIndex((start) => start >= place),
    0,
  );
  await nextTick();
  scroller.value?.scrollBy(0, (markTop() ?? topBefore) - topBefore);
});
repeat(1000, () => query.value && !String(getSelection()) && props.outdated() && readAgain());

// The software keyboard takes half of the room, and must not hide the match.
const sizes = new ResizeObserver(() => goTo(at.value));
onScopeDispose(() => sizes.disconnect());
onMounted(() => {
  sizes.observe(scroller.value!);
  scroller.value!.focus();
});
defineExpose({
  search: () => field.value?.focus(),
  /** Moves it for a finger that landed on the live screen. */
  scroll: (pixels: number) => firstRead.then(() => scroller.value?.scrollBy(0, pixels)),
});
</script>

<!-- The pane's history as plain text, which the browser scrolls, selects and reads aloud by itself. -->
<template>
  <section class="history" @keydown.esc="$emit('close')">
    <div class="bar">
      <input
        ref="field"
        class="archy-input"
        type="search"
        autocapitalize="off"
        autocorrect="off"
        placeholder="Search"
        aria-label="Search the history"
        @input="query = ($event.target as HTMLInputElement).value"
        @keydown.enter="goTo(at + ($event.shiftKey ? 1 : -1))"
      />
      <small role="status">{{ tally }}</small>
      <template v-if="query">
        <IconButton label="Earlier match" icon="up" @click="goTo(at - 1)" />
        <IconButton label="Later match" icon="down" @click="goTo(at + 1)" />
      </template>
      <IconButton label="Back to the live screen" icon="close" @click="$emit('close')" />
    </div>
    <div
      ref="scroller"
      class="history-text"
      tabindex="0"
      role="region"
      aria-label="History"
      :style="{ fontSize: `${fontSize}px` }"
    >
      <HistoryChunk
        v-for="(chunk, i) in chunks"
        :key="i"
        v-bind="chunk"
        :query="Math.abs(i - currentChunk) <= 1 ? query : ''"
        :current="i === currentChunk ? current : undefined"
      />
    </div>
  </section>
</template>
