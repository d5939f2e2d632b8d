<script setup lang="ts">
import { ArchyAlert, ArchyButton } from "@kit";
import { computed, ref } from "vue";
import type { Change, Comment } from "../gateway/types";
import { count } from "../ui/words";
import CommentNote from "./CommentNote.vue";
import FileDiff from "./FileDiff.vue";

const filesAtOnce = 100;
/** A longer file, or any of more files than this, begins folded, so that the list can be taken in. */
const [mostUnfoldedLines, mostUnfoldedFiles] = [400, 20];

const props = defineProps<{
  subject: string;
  change: Change;
  comments: Comment[];
  commentable: boolean;
  undo?: (path: string) => unknown;
}>();

const filesShown = ref(filesAtOnce);
const files = computed(() => props.change.files ?? []);
const elsewhere = computed(() => props.comments.filter((comment) => comment.change !== props.change.id));

function contextOf(path: string) {
  const comments = props.comments.filter((comment) => comment.change === props.change.id && comment.path === path);
  return { subject: props.subject, change: props.change.id, path, comments, commentable: props.commentable };
}
</script>

<template>
  <ArchyAlert v-if="change.warning" state="denied">{{ change.warning }}</ArchyAlert>
  <p v-if="files.length === 0" class="archy-card">{{ change.summary }}</p>
  <small v-else-if="commentable && comments.length === 0">Tap a line to comment on it.</small>
  <FileDiff
    v-for="file in files.slice(0, filesShown)"
    :key="file.path"
    :file="file"
    :context="contextOf(file.path)"
    :unfolded="files.length <= mostUnfoldedFiles && file.lines <= mostUnfoldedLines"
    :undo="undo"
  />
  <ArchyButton v-if="files.length > filesShown" @click="filesShown += filesAtOnce">
    Show more: {{ count(files.length - filesShown, "file") }} left
  </ArchyButton>
  <section v-if="elsewhere.length > 0" class="group">
    <h2>Comments on other versions</h2>
    <CommentNote v-for="comment in elsewhere" :key="comment.id" :subject="subject" :comment="comment" />
  </section>
  <small v-for="sentence in change.left_out" :key="sentence">{{ sentence }}</small>
</template>
