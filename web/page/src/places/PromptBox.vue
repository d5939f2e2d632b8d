<script setup lang="ts">
import { ArchyButton } from "@kit";
import { computed } from "vue";
import GrowingText from "../chat/GrowingText.vue";
import { post } from "../gateway/api";
import { state } from "../gateway/state";
import type { Session } from "../gateway/types";
import { enter } from "../session/actions";
import { useAttempt } from "../ui/attempt";
import FolderButton from "../ui/FolderButton.vue";
import { useKept } from "../ui/kept";
import ProblemLine from "../ui/ProblemLine.vue";

const prompt = useKept("first prompt");
const chosenDir = useKept("first prompt's folder");
const { busy, problem, attempt } = useAttempt();
// A second try after a lost answer starts no second agent.
const requestID = crypto.randomUUID();

/** By default, where an agent last worked. */
const dir = computed({
  get() {
    const withAgents = state.value?.sessions.filter((session) => session.agent && !session.workspace_missing);
    const [latest] = withAgents?.toSorted((a, b) => b.last_used - a.last_used) ?? [];
    return chosenDir.value || latest?.workspace || "";
  },
  set: (chosen) => (chosenDir.value = chosen),
});

async function start() {
  const session = await post<Session>("agents", { request_id: requestID, dir: dir.value, prompt: prompt.value });
  prompt.value = "";
  await enter(session.id, "chat");
}

const submit = () => prompt.value.trim() && attempt(start);
</script>

<template>
  <form v-if="state" class="archy-card prompt-box" @submit.prevent="submit">
    <GrowingText v-model="prompt" label="What should the agent do?" @send="submit" />
    <ProblemLine :text="problem" />
    <div class="row">
      <FolderButton :model-value="dir || state.workspace" @update:model-value="dir = $event" />
      <ArchyButton submit kind="primary" :disabled="busy || !prompt.trim()">Go</ArchyButton>
    </div>
  </form>
</template>
