<script setup lang="ts">
import { ArchyButton } from "@kit";
import { onMounted, onScopeDispose, ref, useTemplateRef } from "vue";
import { withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import type { DiffLine } from "../gateway/types";
import DiffRow from "../text/DiffRow.vue";
import { plainText } from "../text/TextLine";
import { openDialog } from "../ui/dialogs";
import CommentDialog from "./CommentDialog.vue";
import CommentNote from "./CommentNote.vue";
import type { FileContext } from "./comments";

/** The height of a line that does not wrap, in pixels. */
const lineHeight = 22;

const props = defineProps<{ file: FileContext; from: number; count: number }>();
const root = useTemplateRef("root");

// Only pages near the view hold lines. The others keep their height, so a diff of any length scrolls alike.
const near = ref(false);
const height = ref(props.count * lineHeight);
const page = useLoad<{ lines: DiffLine[] }>(() => {
  const { subject, change, path } = props.file;
  return near.value ? withQuery(`${subject}/diff`, { change, path, from: props.from, limit: props.count }) : undefined;
});

let nearness: IntersectionObserver | undefined;
onMounted(() => {
  const moved = (entries: IntersectionObserverEntry[]) => {
    if (page.data && root.value) height.value = root.value.offsetHeight;
    near.value = entries.at(-1)!.isIntersecting;
  };
  nearness = new IntersectionObserver(moved, { root: root.value!.closest(".scroller"), rootMargin: "200% 0px" });
  nearness.observe(root.value!);
});
onScopeDispose(() => nearness?.disconnect());

const placeOf = (line: DiffLine) => ({ line: line.new ?? line.old ?? 0, removed: line.kind === "removed" });
const takesComment = (line: DiffLine) => props.file.commentable && line.kind !== "gap";

function commentsOn(line: DiffLine) {
  const place = placeOf(line);
  return props.file.comments.filter((c) => c.line > 0 && c.line === place.line && c.removed === place.removed);
}

function askComment(line: DiffLine) {
  // Selecting text ends in a click too.
  if (!takesComment(line) || String(getSelection())) return;
  const { subject, change, path } = props.file;
  openDialog(CommentDialog, { subject, comment: { change, path, ...placeOf(line), quote: plainText(line.spans) } });
}
</script>

<template>
  <div ref="root" :style="page.data ? undefined : { minHeight: `${height}px` }">
    <div v-if="page.failure && !page.data" class="row padded">
      <span class="archy-grow">{{ page.failure.message }}</span>
      <ArchyButton @click="page.refresh()">Try again</ArchyButton>
    </div>
    <template v-for="(line, i) in page.data?.lines" :key="i">
      <DiffRow
        :line="line"
        :role="takesComment(line) ? 'button' : undefined"
        :tabindex="takesComment(line) ? 0 : undefined"
        @click="askComment(line)"
        @keydown.enter.prevent="askComment(line)"
      />
      <CommentNote v-for="comment in commentsOn(line)" :key="comment.id" :subject="file.subject" :comment="comment" />
    </template>
  </div>
</template>
