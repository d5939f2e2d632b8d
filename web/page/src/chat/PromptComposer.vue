<script setup lang="ts">
import { ArchyButton } from "@kit";
import { computed, ref, useTemplateRef, watch } from "vue";
import FilePicker from "../files/FilePicker.vue";
import UploadList from "../files/UploadList.vue";
import { useUploads } from "../files/uploads";
import { get, post } from "../gateway/api";
import type { List, Session } from "../gateway/types";
import { useArmed } from "../ui/armed";
import { useAttempt } from "../ui/attempt";
import { showMenu } from "../ui/dialogs";
import IconButton from "../ui/IconButton.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import { report, say } from "../ui/toast";
import { baseName } from "../ui/words";
import { useDraft } from "./draft";
import GrowingText from "./GrowingText.vue";

const props = defineProps<{ session: Session; working?: boolean; closed: boolean }>();
const emit = defineEmits<{ sent: []; writing: [now: boolean] }>();
const path = `sessions/${props.session.id}`;
const picker = useTemplateRef("picker");
const { busy, problem, attempt } = useAttempt();

const draft = useDraft(props.session.id);
const text = computed({
  get: () => draft.value.text,
  set: (typed) => (draft.value = { ...draft.value, text: typed }),
});
const files = computed({
  get: () => draft.value.files ?? [],
  set: (attached) => (draft.value = { ...draft.value, files: attached }),
});
const empty = computed(() => !text.value.trim() && files.value.length === 0);

// Stop takes Send's place, so a second tap on Send must not reach it.
const stopArmed = useArmed(() => props.working && empty.value);

const focused = ref(false);
watch(
  () => focused.value && !empty.value,
  (now) => emit("writing", now),
);

const { uploads, add } = useUploads(
  props.session.id,
  "prompt",
  (stored) => (files.value = [...files.value, stored.path]),
);
const attach = (chosen: File[]) => chosen.forEach((file) => add(file, { path: file.name, attachment: true }));
const ready = computed(() => !empty.value && !busy.value && uploads.length === 0);

function pasted(event: ClipboardEvent) {
  const { files: chosen, types } = event.clipboardData!;
  if (chosen.length === 0 || types.includes("text/plain")) return;
  event.preventDefault();
  attach([...chosen]);
}

/** What was typed or attached while the prompt was on its way stays. */
async function send() {
  const sent = { text: text.value, files: files.value };
  await post(`${path}/say`, sent);
  draft.value = {
    text: text.value.startsWith(sent.text) ? text.value.slice(sent.text.length) : text.value,
    files: files.value.filter((file) => !sent.files.includes(file)),
  };
  emit("sent");
}

async function showPhrases() {
  const { snippets, recent } = await get<{ snippets: List<string>; recent: List<string> }>(`${path}/phrases`);
  const insert = (phrase: string) => (text.value = [text.value.trimEnd(), phrase].filter(Boolean).join("\n"));
  const offer = (phrases: List<string>, detail: string) =>
    (phrases ?? []).map((phrase) => ({ name: phrase, detail, act: () => insert(phrase) }));
  const items = [...offer(snippets, "Snippet"), ...offer(recent, "Recent")];
  if (items.length === 0) say("You have no snippets or recent prompts yet.");
  else showMenu("Snippets and recent prompts", items);
}

async function saveSnippet() {
  await post("snippets", { text: text.value, saved: true });
  say("Saved as a snippet.");
}

function showAdditions() {
  showMenu("Add to the prompt", [
    { name: "Take a photo", act: () => picker.value?.takePhoto() },
    { name: "Attach a photo or a file", act: () => picker.value?.chooseFiles() },
    { name: "Snippets and recent prompts", act: showPhrases },
    text.value.trim() !== "" && { name: "Save this as a snippet", act: saveSnippet },
  ]);
}

const submit = () => ready.value && attempt(send);
</script>

<template>
  <form v-show="!closed || !empty || working" class="composer" @submit.prevent="submit">
    <ProblemLine :text="problem" />
    <UploadList :uploads="uploads" />
    <ul v-if="files.length > 0" class="chips">
      <li v-for="file in files" :key="file">
        <span class="one-line">{{ baseName(file) }}</span>
        <IconButton
          :label="`Remove ${baseName(file)}`"
          icon="close"
          @click="files = files.filter((other) => other !== file)"
        />
      </li>
    </ul>
    <div class="row end">
      <IconButton label="Add to the prompt" icon="plus" @click="showAdditions" />
      <GrowingText
        v-model="text"
        :label="working ? 'Steer the agent' : 'Tell the agent what to do'"
        @send="submit"
        @paste="pasted"
        @focus="focused = true"
        @blur="focused = false"
      />
      <ArchyButton v-if="working && empty" :disabled="!stopArmed" @click="post(`${path}/stop`).catch(report)"
        >Stop</ArchyButton
      >
      <ArchyButton v-else submit kind="primary" :disabled="!ready" @mousedown.prevent>Send</ArchyButton>
    </div>
    <FilePicker ref="picker" @chosen="attach" />
  </form>
</template>
