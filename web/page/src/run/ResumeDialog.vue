<script setup lang="ts">
import { ArchyButton } from "@kit";
import { ref } from "vue";
import type { Review } from "../gateway/types";
import FormDialog from "../ui/FormDialog.vue";
import { useKept } from "../ui/kept";
import SegmentChoice from "../ui/SegmentChoice.vue";
import TextField from "../ui/TextField.vue";
import { act } from "./actions";
import RunTerms from "./RunTerms.vue";

const strayChoices = [
  { value: "undo", title: "Undo them" },
  { value: "allow", title: "Allow them" },
];

const props = defineProps<{ run: Review }>();
const message = useKept(`answer ${props.run.id}`);
const strays = ref("");
const check = ref(props.run.charter.check);
const prepare = ref(props.run.charter.prepare);
const agents = ref<string[]>([]);
const unconfined = ref(false);
const moreShown = ref(false);

async function resume() {
  const { run } = props;
  await act(run, {
    action: "resume",
    reason: message.value,
    discard: strays.value === "undo",
    scope: strays.value === "allow" ? run.strays?.map((path) => `${run.workspace}/${path}`) : [],
    check: check.value,
    prepare: prepare.value,
    agents: agents.value,
    unconfined: unconfined.value,
  });
  message.value = "";
}
</script>

<template>
  <FormDialog title="Resume the run" verb="Resume" :send="resume">
    <p class="lines">{{ run.status }}</p>
    <div v-if="run.strays?.length" class="archy-field">
      <span>Those writes; what is undone is kept as a patch</span>
      <SegmentChoice v-model="strays" label="Those writes" :options="strayChoices" />
    </div>
    <TextField v-if="run.charter.agents?.length" v-model="message" label="For the agent, if you like" multiline prose />
    <ArchyButton v-if="!moreShown" @click="moreShown = true">More options</ArchyButton>
    <RunTerms
      v-else
      v-model:check="check"
      v-model:prepare="prepare"
      v-model:agents="agents"
      v-model:unconfined="unconfined"
      :already-unconfined="run.charter.unconfined"
    />
  </FormDialog>
</template>
