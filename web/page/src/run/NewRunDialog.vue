<script setup lang="ts">
import { ArchyAlert, ArchyButton } from "@kit";
import { computed, ref } from "vue";
import { useRouter } from "vue-router";
import { post, withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import { shortPath } from "../gateway/state";
import type { Project, Run } from "../gateway/types";
import { confirm } from "../ui/dialogs";
import FolderButton from "../ui/FolderButton.vue";
import FormDialog from "../ui/FormDialog.vue";
import { useKept } from "../ui/kept";
import ProblemLine from "../ui/ProblemLine.vue";
import SegmentChoice from "../ui/SegmentChoice.vue";
import TextField from "../ui/TextField.vue";
import { nonEmptyLines } from "../ui/words";
import { useCommands } from "./commands";
import RunTerms from "./RunTerms.vue";

const props = defineProps<{ start: string }>();
const router = useRouter();
// A second try after a lost answer starts no second run.
const requestID = crypto.randomUUID();

const goal = useKept("goal");
const dir = ref(props.start);
const route = ref("task");
const scope = ref("");
const agents = ref<string[]>([]);
const unconfined = ref(false);
const moreShown = ref(false);

const project = useLoad<Project>(() => (dir.value ? withQuery("project", { dir: dir.value }) : undefined));
const { check, prepare } = useCommands(() => project.data);

const chosenRoute = computed(() => project.data?.routes.find(({ value }) => value === route.value));
const outlook = computed(() => {
  const command = check.value.trim();
  return command ? chosenRoute.value?.checked_outlook.replace("%s", () => command) : chosenRoute.value?.outlook;
});

function askFirstCommit() {
  confirm({
    title: "Make the first commit?",
    text:
      `Every file in ${shortPath(dir.value)} that Git does not ignore is committed, keys and passwords too. ` +
      "Nothing is pushed.",
    verb: "Commit",
    send: () => post("project/commit", { dir: dir.value }).then(project.refresh),
  });
}

async function startRun() {
  const run = await post<Run>("runs", {
    request_id: requestID,
    goal: goal.value,
    dir: dir.value,
    route: route.value,
    scope: nonEmptyLines(scope.value),
    check: check.value,
    prepare: prepare.value,
    agents: agents.value,
    unconfined: unconfined.value,
  });
  goal.value = "";
  await router.push(`/run/${run.id}`);
}
</script>

<template>
  <FormDialog title="New run" verb="Start" :send="startRun" :incomplete="!goal.trim() || !project.data">
    <TextField v-model="goal" label="What should be done?" multiline prose />
    <FolderButton v-model="dir" />
    <ProblemLine :text="project.failure?.message" />
    <template v-if="project.data">
      <template v-if="!project.data.committed">
        <ArchyAlert state="denied">A run starts from a commit, and this folder has none.</ArchyAlert>
        <ArchyButton @click="askFirstCommit">Make the first commit</ArchyButton>
      </template>
      <p>{{ outlook }}</p>
      <ArchyButton v-if="!moreShown" @click="moreShown = true">More options</ArchyButton>
      <template v-else>
        <div class="archy-field">
          <span>How the agent works</span>
          <SegmentChoice v-model="route" label="How the agent works" :options="project.data.routes" />
        </div>
        <TextField
          v-model="scope"
          label="What may change, one path to a line"
          placeholder="Everything in the folder"
          multiline
          rows="2"
        />
        <RunTerms
          v-model:check="check"
          v-model:prepare="prepare"
          v-model:agents="agents"
          v-model:unconfined="unconfined"
        />
      </template>
    </template>
  </FormDialog>
</template>
