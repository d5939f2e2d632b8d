<script setup lang="ts">
import { ArchyButton, ArchyState } from "@kit";
import { computed, ref } from "vue";
import { useLoad } from "../gateway/load";
import type { Run } from "../gateway/types";
import NewRunDialog from "../run/NewRunDialog.vue";
import RunRow from "../run/RunRow.vue";
import { openDialog } from "../ui/dialogs";
import NotLoaded from "../ui/NotLoaded.vue";
import PlacePage from "../ui/PlacePage.vue";

const finishedAtOnce = 20;
const finishedShown = ref(finishedAtOnce);
const list = useLoad<{ runs: Run[]; finished: number }>(() => `runs?finished=${finishedShown.value}`, {
  live: true,
  steady: true,
  every: 30_000,
});

const groups = computed(() => {
  const runs = list.data?.runs ?? [];
  const all = [
    { title: "Open", runs: runs.filter((run) => run.open) },
    { title: "Finished", runs: runs.filter((run) => !run.open) },
  ];
  return all.filter((group) => group.runs.length > 0);
});

const askNewRun = () => openDialog(NewRunDialog, { start: list.data?.runs[0]?.workspace ?? "" });
</script>

<template>
  <PlacePage title="Runs">
    <template #action><ArchyButton kind="primary" @click="askNewRun">New run</ArchyButton></template>
    <NotLoaded v-if="!list.data" :from="list" />
    <ArchyState
      v-else-if="groups.length === 0"
      state="empty"
      title="No runs yet"
      detail="Give a goal and walk away. The agent works in a copy of the folder, and stops where you must decide."
    />
    <section v-for="group in groups" :key="group.title" class="group">
      <h2>{{ group.title }}</h2>
      <RunRow v-for="run in group.runs" :key="run.id" :run="run" />
    </section>
    <ArchyButton v-if="list.data && list.data.finished > finishedShown" @click="finishedShown += finishedAtOnce">
      Show earlier runs
    </ArchyButton>
  </PlacePage>
</template>
