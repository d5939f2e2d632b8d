<script setup lang="ts">
import { post } from "../gateway/api";
import type { Comment } from "../gateway/types";
import { openDialog, showMenu } from "../ui/dialogs";
import { dotted } from "../ui/words";
import CommentDialog from "./CommentDialog.vue";

const props = defineProps<{ subject: string; comment: Comment }>();

function showActions() {
  const { subject, comment } = props;
  showMenu(comment.place, [
    { name: "Edit the comment", act: () => openDialog(CommentDialog, { subject, comment }) },
    { name: "Remove it", destructive: true, act: () => post(`${subject}/comments/remove`, { id: comment.id }) },
  ]);
}
</script>

<template>
  <button type="button" class="comment" @click="showActions">
    <small class="anywhere">{{ dotted(comment.place, comment.status) }}</small>
    <span class="lines">{{ comment.text }}</span>
  </button>
</template>
