<script setup lang="ts">
import { ref } from "vue";
import { post } from "../gateway/api";
import { state } from "../gateway/state";
import type { Session } from "../gateway/types";
import FolderButton from "../ui/FolderButton.vue";
import FormDialog from "../ui/FormDialog.vue";
import SegmentChoice from "../ui/SegmentChoice.vue";
import TextField from "../ui/TextField.vue";
import { enter } from "./actions";

const layouts = [
  { value: "shell", title: "Shell" },
  { value: "editor", title: "Editor" },
  { value: "agent", title: "Editor and agent" },
];
const name = ref("");
const dir = ref("");
const layout = ref("shell");
// A second try after a lost answer makes no second session.
const requestID = crypto.randomUUID();

async function create() {
  const request = { request_id: requestID, name: name.value, dir: dir.value, layout: layout.value };
  const session = await post<Session>("sessions", request);
  await enter(session.id, "terminal");
}
</script>

<template>
  <FormDialog title="New session" verb="Create" :send="create">
    <FolderButton :model-value="dir || state?.workspace || ''" @update:model-value="dir = $event" />
    <SegmentChoice v-model="layout" label="Layout" :options="layouts" />
    <TextField v-model="name" label="Name" placeholder="Named after its folder" />
  </FormDialog>
</template>
