<script setup lang="ts">
import { computed, shallowRef } from "vue";
import { inquire, isKind, post } from "../gateway/api";
import type { CommitPreview } from "../gateway/types";
import LineCounts from "../text/LineCounts.vue";
import FormDialog from "../ui/FormDialog.vue";
import { useKept } from "../ui/kept";
import TextField from "../ui/TextField.vue";
import { say } from "../ui/toast";
import { count } from "../ui/words";

const listed = 40;

const props = defineProps<{ subject: string; request: { turn: number; all: boolean }; first: CommitPreview }>();
const preview = shallowRef(props.first);
const files = computed(() => preview.value.files ?? []);
const message = useKept(`commit ${props.subject} ${props.first.id}`);
message.value ||= props.first.message;

async function commit() {
  try {
    const agreed = { ...props.request, message: message.value, preview: preview.value.id };
    const made = await post<CommitPreview>(`${props.subject}/commit`, agreed);
    message.value = "";
    say(`Committed as ${made.commit} on ${made.branch}.`);
  } catch (thrown) {
    // The files have changed, so the owner must look again.
    if (isKind(thrown, "Conflict")) preview.value = await inquire(`${props.subject}/commit/preview`, props.request);
    throw thrown;
  }
}
</script>

<template>
  <FormDialog
    title="Commit"
    :verb="`Commit ${count(files.length, 'file')}`"
    :send="commit"
    :incomplete="!message.trim()"
  >
    <TextField v-model="message" label="Commit message" multiline prose />
    <p>{{ preview.summary }} Nothing is pushed.</p>
    <ul class="archy-list archy-inset">
      <li v-for="file in files.slice(0, listed)" :key="file.path" class="row">
        <span class="archy-grow anywhere bright">{{ file.path }}</span>
        <LineCounts :of="file" />
      </li>
      <li v-if="files.length > listed">And {{ files.length - listed }} more.</li>
    </ul>
  </FormDialog>
</template>
