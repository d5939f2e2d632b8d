<script setup lang="ts">
import { ArchyAlert, ArchyButton } from "@kit";
import { computed, shallowRef } from "vue";
import { inquire, isKind, post } from "../gateway/api";
import type { UndoPreview, UndoRequest } from "../gateway/types";
import DiffRow from "../text/DiffRow.vue";
import FormDialog from "../ui/FormDialog.vue";
import { report, say } from "../ui/toast";
import ViewDialog from "../ui/ViewDialog.vue";
import { count, dotted } from "../ui/words";

const listed = 40;

const props = defineProps<{ subject: string; request: UndoRequest; first: UndoPreview; hasLaterTurns: boolean }>();
const wanted = shallowRef(props.request);
const preview = shallowRef(props.first);
const files = computed(() => preview.value.files ?? []);

async function lookAgain(request: UndoRequest) {
  preview.value = await inquire<UndoPreview>(`${props.subject}/undo/preview`, request);
  wanted.value = request;
}

async function undo() {
  try {
    await post(`${props.subject}/undo`, { ...wanted.value, preview: preview.value.id });
  } catch (thrown) {
    // The files have changed, so the owner must look again.
    if (isKind(thrown, "Conflict")) await lookAgain(wanted.value);
    throw thrown;
  }
  say(wanted.value.redo ? "Redone." : "Undone. Redo brings it back.");
}
</script>

<template>
  <ViewDialog v-if="preview.overlaps?.length" :title="preview.title">
    <ArchyAlert state="denied">{{ preview.summary }}</ArchyAlert>
    <div v-for="overlap in preview.overlaps.slice(0, listed)" :key="overlap.path" class="well">
      <p class="padded">
        <strong class="anywhere">{{ overlap.path }}</strong> {{ overlap.reason }}
      </p>
      <DiffRow v-for="(line, i) in overlap.lines" :key="i" :line="line" />
    </div>
    <template v-if="hasLaterTurns && !wanted.redo && !wanted.since" #buttons>
      <ArchyButton @click="lookAgain({ ...wanted, since: true }).catch(report)">Undo later turns too</ArchyButton>
    </template>
  </ViewDialog>
  <FormDialog
    v-else
    :title="preview.title"
    :verb="`${wanted.redo ? 'Redo' : 'Undo'} ${count(files.length, 'file')}`"
    :send="undo"
  >
    <p>{{ preview.summary }}</p>
    <ArchyAlert v-if="preview.warning" state="denied">{{ preview.warning }}</ArchyAlert>
    <ul class="archy-list archy-inset">
      <li v-for="file in files.slice(0, listed)" :key="file.path">
        <span class="anywhere bright">{{ file.path }}</span> <small>· {{ dotted(file.verb, file.detail) }}</small>
      </li>
      <li v-if="files.length > listed">And {{ files.length - listed }} more.</li>
    </ul>
    <small v-for="sentence in preview.left_out" :key="sentence">{{ sentence }}</small>
  </FormDialog>
</template>
