<script setup lang="ts">
import { post } from "../gateway/api";
import type { Comment } from "../gateway/types";
import FormDialog from "../ui/FormDialog.vue";
import { useKept } from "../ui/kept";
import TextField from "../ui/TextField.vue";

/** A comment that has no id yet is new. */
type Subject = Pick<Comment, "change" | "path" | "line" | "removed" | "quote"> & Partial<Comment>;

const props = defineProps<{ subject: string; comment: Subject }>();
const { id, change, path, line, removed } = props.comment;
const text = useKept(`comment ${props.subject} ${id ?? [change, path, line, removed]}`);
text.value ||= props.comment.text ?? "";

async function save() {
  if (id) await post(`${props.subject}/comments/edit`, { id, text: text.value });
  else await post(`${props.subject}/comments`, { change, path, line, removed, text: text.value });
  text.value = "";
}
</script>

<template>
  <FormDialog title="Comment" verb="Save" :send="save" :incomplete="!text.trim()">
    <small class="anywhere">{{ comment.place ?? (line ? `${path}:${line}` : path) }}</small>
    <pre v-if="comment.quote" class="well padded clamp">{{ comment.quote }}</pre>
    <TextField v-model="text" label="What should change?" multiline prose />
  </FormDialog>
</template>
