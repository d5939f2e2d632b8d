<script setup lang="ts">
import { ArchyAlert, ArchyButton } from "@kit";
import { computed } from "vue";
import { RouterLink } from "vue-router";
import AskCard from "../chat/AskCard.vue";
import { post } from "../gateway/api";
import { useLoad } from "../gateway/load";
import { isLive, state } from "../gateway/state";
import type { Usage } from "../gateway/types";
import RunRow from "../run/RunRow.vue";
import { openShell } from "../session/actions";
import SessionRow from "../session/SessionRow.vue";
import { useAttempt } from "../ui/attempt";
import LineIcon from "../ui/LineIcon.vue";
import PlacePage from "../ui/PlacePage.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import PromptBox from "./PromptBox.vue";

const usage = useLoad<Usage>(() => "usage", { every: 60_000 });
const { busy, problem, attempt } = useAttempt();

// The order is by age, so that it holds still while the owner goes from one to the next.
const sessions = computed(() =>
  (state.value?.sessions ?? []).toSorted(
    (a, b) => Number(b.pinned) - Number(a.pinned) || Date.parse(b.created_at) - Date.parse(a.created_at),
  ),
);
const waitingSessions = computed(() => sessions.value.filter((session) => session.needs_you && !session.asking));
const waitingRuns = computed(() => state.value?.runs.filter((run) => !run.asking));
const running = computed(() =>
  sessions.value.filter((session) => isLive(session) && !session.is_preview && !session.needs_you && !session.asking),
);
const interrupted = computed(() => sessions.value.filter((session) => session.state === "interrupted"));

/** A card that comes, goes or moves must not take a tap that was meant for another. */
const arrangement = computed(() => `${state.value?.disk.message} ${state.value?.asks?.map((ask) => ask.id)}`);
</script>

<template>
  <PlacePage :title="state?.name || 'Home'">
    <template #action>
      <ArchyButton :disabled="busy" @click="attempt(openShell)"><LineIcon name="terminal" />Terminal</ArchyButton>
    </template>
    <template v-if="state">
      <ProblemLine :text="problem" />
      <ArchyAlert v-if="state.disk.message && !state.disk.paused?.length" state="denied">{{
        state.disk.message
      }}</ArchyAlert>
      <PromptBox v-if="state.agent" />

      <section v-if="state.waiting > 0" class="group">
        <h2>Needs you</h2>
        <div v-if="state.disk.paused?.length" class="archy-card archy-stack urgent">
          <p>{{ state.disk.message }}</p>
          <div class="buttons">
            <ArchyButton :disabled="busy" @click="attempt(() => openShell('~'))">Clean up</ArchyButton>
            <ArchyButton kind="primary" :disabled="busy" @click="attempt(() => post('carry-on'))">Carry on</ArchyButton>
          </div>
        </div>
        <AskCard v-for="ask in state.asks" :key="ask.id" :ask="ask" :arrangement="arrangement" linked />
        <SessionRow v-for="session in waitingSessions" :key="session.id" :session="session" />
        <RunRow v-for="run in waitingRuns" :key="run.id" :run="run" />
        <div v-if="state.backup_problem" class="archy-card archy-stack urgent">
          <p class="lines">{{ state.backup_problem }}</p>
          <small>Open Backup on the node's screen, or run <code>archy backup</code> in a terminal.</small>
        </div>
      </section>

      <section v-if="running.length + state.busy_runs.length > 0" class="group">
        <h2>Running</h2>
        <SessionRow v-for="session in running" :key="session.id" :session="session" />
        <RunRow v-for="run in state.busy_runs" :key="run.id" :run="run" />
      </section>
      <p v-else-if="state.waiting === 0" class="archy-card">
        Nothing is running. What you start here keeps running when you close this page.
      </p>

      <section v-if="interrupted.length > 0" class="group">
        <h2>Interrupted by a restart</h2>
        <SessionRow v-for="session in interrupted" :key="session.id" :session="session" />
      </section>

      <RouterLink v-if="usage.data?.gauges.length" to="/usage" class="tile">
        <LineIcon name="usage" />
        <span class="archy-grow">{{ usage.data.verdict }}</span>
        <LineIcon name="right" />
      </RouterLink>
    </template>
  </PlacePage>
</template>
