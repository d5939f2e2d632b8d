<script setup lang="ts">
import { computed, reactive, watch } from "vue";
import ChangeFiles from "../changes/ChangeFiles.vue";
import { useComments } from "../changes/comments";
import { withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import { state } from "../gateway/state";
import type { Change, Review } from "../gateway/types";
import { showMenu } from "../ui/dialogs";
import IconButton from "../ui/IconButton.vue";
import NotLoaded from "../ui/NotLoaded.vue";
import OutageLine from "../ui/OutageLine.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import TabbedPage from "../ui/TabbedPage.vue";
import { useSubtitle } from "../ui/title";
import { dotted } from "../ui/words";
import { runMenu } from "./actions";
import DecisionBar from "./DecisionBar.vue";
import RunDetails from "./RunDetails.vue";
import RunLive from "./RunLive.vue";
import RunSummary from "./RunSummary.vue";

const props = defineProps<{ id: string; tab?: string }>();
const subject = `runs/${encodeURIComponent(props.id)}`;
const loaded = useLoad<Review>(() => `${subject}?brief=true`, { live: true, every: 10_000 });
const run = computed(() => loaded.data);
const comments = useComments(subject);
useSubtitle(() => run.value?.title ?? "");

const evidence = computed(() => run.value?.checkpoint?.evidence ?? []);
const sealsChange = computed(() => evidence.value.some(({ kind }) => kind === "diff"));

// What is decided is the checkpoint's change, whatever has become of the worktree since.
const change = useLoad<Change>(() => {
  if (!run.value) return undefined;
  return withQuery(`${subject}/change`, { checkpoint: sealsChange.value && run.value.checkpoint?.digest });
});
watch([() => run.value?.revision, () => props.tab], change.refresh);

const documentsRead = reactive(new Set<string>());
const read = computed(() => {
  const unread = evidence.value.some(({ kind, digest }) => kind === "document" && !documentsRead.has(digest));
  return !unread && (!sealsChange.value || !!change.data);
});

const tabs = computed(() => {
  if (!run.value) return [];
  const all = [
    { tab: "", name: "Summary" },
    { tab: "changes", name: "Changes", count: change.data?.files?.length },
    { tab: "live", name: "Agent" },
    { tab: "details", name: "Details" },
  ];
  return all.map(({ tab, ...rest }) => ({
    ...rest,
    path: `/run/${props.id}/${tab}`,
    current: tab === (props.tab ?? ""),
  }));
});

const waiting = computed(() => (state.value?.waiting ?? 0) - Number(run.value?.needs_you ?? 0));
const asking = computed(() => state.value?.asks?.some((ask) => ask.run === run.value?.id) ?? false);
</script>

<template>
  <TabbedPage
    :title="run?.title ?? 'Run'"
    :detail="dotted(run?.badge.text, run?.place)"
    :tabs="tabs"
    :waiting="waiting"
    parent="/runs"
  >
    <template v-if="run" #tools
      ><IconButton label="More" icon="more" @click="showMenu(run.title, runMenu(run))"
    /></template>
    <OutageLine />
    <RunLive v-if="run && tab === 'live'" :run="run" />
    <div v-else :key="tab" class="scroller" tabindex="0">
      <div class="archy-page tight" :class="{ wide: tab === 'changes' }">
        <NotLoaded v-if="!run" :from="loaded" />
        <RunDetails v-else-if="tab === 'details'" :run="run" />
        <template v-else-if="tab === 'changes'">
          <ChangeFiles
            v-if="change.data"
            :subject="subject"
            :change="change.data"
            :comments="comments"
            :commentable="!!run.checkpoint"
          />
          <NotLoaded v-else :from="change" />
        </template>
        <template v-else>
          <ProblemLine v-if="sealsChange" :text="change.failure?.message" />
          <RunSummary :run="run" :change="change.data" @read="documentsRead.add($event)" />
        </template>
      </div>
    </div>
    <DecisionBar
      v-if="run"
      :run="run"
      :asking="asking"
      :read="read"
      :comments="comments.length"
      :tab="tab"
      :refresh="loaded.refresh"
    />
  </TabbedPage>
</template>
