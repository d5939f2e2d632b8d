<script setup lang="ts">
import { ArchyButton } from "@kit";
import { computed, ref, watch } from "vue";
import { useRoute, useRouter } from "vue-router";
import { inquire, post, withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import type { Change, CommitPreview, Session, Turn, UndoPreview, UndoRequest } from "../gateway/types";
import { useAttempt } from "../ui/attempt";
import { openDialog, showMenu } from "../ui/dialogs";
import { repeat } from "../ui/lifetime";
import LineIcon from "../ui/LineIcon.vue";
import NotLoaded from "../ui/NotLoaded.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import { say } from "../ui/toast";
import { count, dotted } from "../ui/words";
import ChangeFiles from "./ChangeFiles.vue";
import { useComments } from "./comments";
import CommitDialog from "./CommitDialog.vue";
import UndoDialog from "./UndoDialog.vue";

const props = defineProps<{ session: Session }>();
const subject = `sessions/${props.session.id}`;
const route = useRoute();
const router = useRouter();
const comments = useComments(subject);
const { busy, problem, attempt } = useAttempt();

/** The turn that the owner has begun to read. A later one does not take its place unasked. */
const held = ref(0);
const all = computed(() => route.query.turn === "all");
const wanted = () => withQuery(`${subject}/change`, { all: all.value, turn: Number(route.query.turn) || held.value });
const loaded = useLoad<Change>(wanted, { steady: true });
watch(() => `${props.session.agent?.changes_revision} ${props.session.agent?.attention}`, loaded.refresh);

const change = computed(() => loaded.data);
const turns = computed(() => change.value?.turns ?? []);
const shownTurn = computed(() => turns.value.find((turn) => turn.number === change.value?.turn));
const isLater = (turn: Turn) =>
  turn.number > (change.value?.turn || Infinity) && turn.files > 0 && turn.status !== "Undone";
const hasLaterTurns = computed(() => turns.value.some(isLater));
const hasFiles = computed(() => !!change.value?.files?.length);

// What keeps a change from being undone may be another session's agent, whose end this session does not announce.
repeat(2000, () => !document.hidden && hasFiles.value && change.value?.no_undo && loaded.refresh());

function hold() {
  if (!route.query.turn) held.value = change.value?.turn ?? 0;
}

function choose(turn?: number | "all") {
  held.value = 0;
  return router.replace({ query: { turn } });
}

function pickTurn() {
  const offer = (turn: Turn) => ({
    name: dotted(turn.title, turn.status, turn.summary),
    detail: turn.prompt,
    current: turn === shownTurn.value,
    act: () => choose(turn.number),
  });
  showMenu("Turns", [
    { name: "All turns", detail: "Everything that has not been undone", current: all.value, act: () => choose("all") },
    ...turns.value.map(offer).reverse(),
  ]);
}

async function previewUndo(request: UndoRequest) {
  const first = await inquire<UndoPreview>(`${subject}/undo/preview`, request);
  openDialog(UndoDialog, { subject, request, first, hasLaterTurns: hasLaterTurns.value });
}

const askUndo = (path?: string) => attempt(() => previewUndo({ turn: change.value?.turn, all: all.value, path }));

async function previewCommit() {
  const request = { turn: change.value?.turn ?? 0, all: all.value };
  const first = await inquire<CommitPreview>(`${subject}/commit/preview`, request);
  openDialog(CommitDialog, { subject, request, first });
}

async function sendComments() {
  const sent = count(comments.value.length, "comment");
  await post(`${subject}/comments/send`);
  say(`Sent ${sent} to the agent.`);
  await choose(); // The agent's answer will be the latest turn.
}
</script>

<template>
  <div :key="change?.turn" class="scroller" tabindex="0" @scroll.passive="hold" @click="hold">
    <div class="archy-page tight wide">
      <NotLoaded v-if="!change" :from="loaded" />
      <template v-else>
        <ProblemLine :text="loaded.failure?.message" />
        <button v-if="turns.length > 0" type="button" class="tile" title="Choose a turn" @click.stop="pickTurn">
          <span class="archy-grow">
            <strong class="one-line">{{ dotted(change.title || "Turns", shownTurn?.status) }}</strong>
            <small class="one-line">{{ dotted(change.summary, shownTurn?.prompt) }}</small>
          </span>
          <LineIcon name="down" />
        </button>
        <ChangeFiles
          :subject="subject"
          :change="change"
          :comments="comments"
          :undo="change.no_undo ? undefined : askUndo"
          commentable
        />
      </template>
    </div>
  </div>

  <div v-if="change && (hasFiles || change.redo || comments.length > 0)" class="foot">
    <ProblemLine :text="problem" />
    <small v-if="hasFiles && (change.no_undo || change.no_commit)">{{ change.no_undo || change.no_commit }}</small>
    <ArchyButton v-if="held && hasLaterTurns" @click="choose()">Show the latest turn</ArchyButton>
    <div class="buttons">
      <ArchyButton :disabled="busy || !hasFiles || !!change.no_undo" @click="askUndo()">{{
        all ? "Undo all" : "Undo"
      }}</ArchyButton>
      <ArchyButton v-if="change.redo" :disabled="busy" @click="attempt(() => previewUndo({ redo: true }))"
        >Redo</ArchyButton
      >
      <ArchyButton :disabled="busy || !hasFiles || !!change.no_commit" @click="attempt(previewCommit)"
        >Commit</ArchyButton
      >
      <ArchyButton v-if="comments.length > 0" kind="primary" :disabled="busy" @click="attempt(sendComments)">
        Send {{ count(comments.length, "comment") }}
      </ArchyButton>
    </div>
  </div>
</template>
