<script setup lang="ts">
import { computed, onScopeDispose, ref, watch } from "vue";
import { post } from "../gateway/api";
import { clone } from "../gateway/clone";
import { state } from "../gateway/state";
import type { Session } from "../gateway/types";
import FolderButton from "../ui/FolderButton.vue";
import FormDialog from "../ui/FormDialog.vue";
import SegmentChoice from "../ui/SegmentChoice.vue";
import TextField from "../ui/TextField.vue";
import { enter } from "./actions";

const sources = [
  { value: "folder", title: "A folder" },
  { value: "clone", title: "Clone a repository" },
];
const layouts = [
  { value: "shell", title: "Shell" },
  { value: "editor", title: "Editor" },
  { value: "agent", title: "Editor and agent" },
];
const keyAdvice = "In a terminal, “archy key new” makes the key, and “archy key show” prints it.";

const source = ref("folder");
const cloning = computed(() => source.value === "clone");
const address = ref("");
const name = ref("");
const dir = ref("");
const layout = ref("shell");
const progress = ref("");
// A second try after a lost answer makes no second session.
const requestID = crypto.randomUUID();

/** The fingerprint of a new host, which the last refusal has shown to the owner. */
const fingerprint = ref("");
watch(address, () => (fingerprint.value = ""));

const verb = computed(() => {
  if (!cloning.value) return "Create";
  return fingerprint.value ? "Trust and clone" : "Clone";
});

const closed = new AbortController();
onScopeDispose(() => closed.abort());

async function fetchRepository() {
  const request = { address: address.value, parent: dir.value, name: name.value.trim(), trust: fingerprint.value };
  progress.value = "Cloning…";
  const last = await clone(request, (now) => (progress.value = now), closed.signal).finally(
    () => (progress.value = ""),
  );
  fingerprint.value = last.new_host?.fingerprint ?? "";
  if (last.error) throw new Error(last.needs_key ? `${last.error.message} ${keyAdvice}` : last.error.message);
  // If the session then fails to start, trying again must not clone again.
  dir.value = last.dir!;
  source.value = "folder";
}

async function create() {
  if (cloning.value) await fetchRepository();
  const request = { request_id: requestID, name: name.value, dir: dir.value, layout: layout.value };
  const session = await post<Session>("sessions", request);
  await enter(session.id, "terminal");
}
</script>

<template>
  <FormDialog title="New session" :verb="verb" :send="create" :incomplete="cloning && !address.trim()">
    <SegmentChoice v-model="source" label="Start from" :options="sources" />
    <TextField v-if="cloning" v-model="address" label="Repository" placeholder="https://… or git@…" />
    <div class="archy-field">
      <span>{{ cloning ? "Put it inside" : "Folder" }}</span>
      <FolderButton :model-value="dir || state?.workspace || ''" @update:model-value="dir = $event" />
    </div>
    <SegmentChoice v-model="layout" label="Layout" :options="layouts" />
    <TextField v-model="name" label="Name" :placeholder="`Named after ${cloning ? 'the repository' : 'its folder'}`" />
    <template #status><small v-if="progress" role="status">{{ progress }}</small></template>
  </FormDialog>
</template>
