<script setup lang="ts">
import { computed, nextTick, ref, useTemplateRef } from "vue";
import type { ChangedFile } from "../gateway/types";
import LineCounts from "../text/LineCounts.vue";
import { openDialog, showMenu } from "../ui/dialogs";
import IconButton from "../ui/IconButton.vue";
import LineIcon from "../ui/LineIcon.vue";
import { dotted } from "../ui/words";
import ChangedImage from "./ChangedImage.vue";
import CommentDialog from "./CommentDialog.vue";
import CommentNote from "./CommentNote.vue";
import type { FileContext } from "./comments";
import DiffPage from "./DiffPage.vue";

const pageLines = 200;

const props = defineProps<{
  file: ChangedFile;
  context: FileContext;
  unfolded: boolean;
  undo?: (path: string) => unknown;
}>();
const root = useTemplateRef("root");
const open = ref(props.unfolded);
const starts = computed(() => Array.from({ length: Math.ceil(props.file.lines / pageLines) }, (_, i) => i * pageLines));
const about = computed(() => {
  const { verb, old_path, detail, undone } = props.file;
  return dotted(old_path ? `${verb} from ${old_path}` : verb, detail, undone && "Undone");
});

/** Folding a file from the middle of it would leave the view far below. */
async function toggle() {
  open.value = !open.value;
  await nextTick();
  if (!open.value) root.value?.scrollIntoView({ block: "nearest" });
}

function showActions() {
  const { subject, change, path, commentable } = props.context;
  const comment = { change, path, line: 0, removed: false, quote: "" };
  showMenu(path, [
    commentable && { name: "Comment on this file", act: () => openDialog(CommentDialog, { subject, comment }) },
    props.undo && !props.file.undone && { name: "Undo this file…", act: () => props.undo?.(path) },
  ]);
}
</script>

<template>
  <section ref="root" class="file-diff">
    <header class="row">
      <button type="button" class="row archy-grow" :aria-expanded="open" @click="toggle">
        <LineIcon :name="open ? 'down' : 'right'" />
        <span class="archy-grow">
          <strong class="anywhere">{{ file.path }}</strong>
          <small class="anywhere">{{ about }}</small>
        </span>
        <LineCounts :of="file" />
      </button>
      <IconButton
        v-if="context.commentable || undo"
        :label="`Actions for ${file.path}`"
        icon="more"
        @click="showActions"
      />
    </header>
    <template v-for="comment in context.comments" :key="comment.id">
      <CommentNote v-if="comment.line === 0 || !open" :subject="context.subject" :comment="comment" />
    </template>
    <div v-if="open && file.kind === 'image'" class="archy-grid padded">
      <ChangedImage :file="context" side="Before" />
      <ChangedImage :file="context" side="After" />
    </div>
    <div v-else-if="open" :key="context.change" :style="{ '--digits': Math.max(String(file.lines).length, 3) }">
      <DiffPage
        v-for="from in starts"
        :key="from"
        :file="context"
        :from="from"
        :count="Math.min(pageLines, file.lines - from)"
      />
    </div>
  </section>
</template>
