<script setup lang="ts">
import { ArchyButton } from "@kit";
import { watch } from "vue";
import { inquire, post } from "../gateway/api";
import type { Review } from "../gateway/types";
import { openShell } from "../session/actions";
import { useArmed } from "../ui/armed";
import { useAttempt } from "../ui/attempt";
import { openDialog } from "../ui/dialogs";
import ProblemLine from "../ui/ProblemLine.vue";
import { act } from "./actions";
import RefusalDialog from "./RefusalDialog.vue";
import ResumeDialog from "./ResumeDialog.vue";

const props = defineProps<{
  run: Review;
  /** The checkpoint's documents and its list of files have come, so that it is not approved unseen. */
  read: boolean;
  /** One of the requests is its own. */
  asking: boolean;
  comments: number;
  tab?: string;
  refresh: () => Promise<void>;
}>();

const { busy, problem, attempt } = useAttempt();
const standing = () => `${props.run.state} ${props.run.checkpoint?.digest}`;
const armed = useArmed(standing);
// Once the run has moved on, the page shows what became of an action whose answer was lost.
watch(standing, () => (problem.value = ""));

watch(
  () => props.read && !props.run.checkpoint?.shown && props.run.checkpoint?.digest,
  // A failure is ignored, since no decision depends on this.
  (digest) => digest && inquire(`runs/${props.run.id}/shown`, { digest }).catch(() => {}),
  { immediate: true },
);

/** Nothing is announced. The page stays, and says whether the change then landed. */
async function approve() {
  const before = standing();
  const decision = { digest: props.run.checkpoint?.digest, ruling: "approved" };
  await attempt(() => post(`runs/${props.run.id}/decision`, decision).then(props.refresh));
  if (standing() !== before) problem.value = "";
}

const start = () => attempt(() => act(props.run, { action: "resume" }).then(props.refresh));
const requestChanges = () =>
  openDialog(RefusalDialog, { run: props.run, ruling: "changes_requested", comments: props.comments });
</script>

<!-- It keeps what the owner can do next in view, below every tab of a run. -->
<template>
  <div v-if="run.checkpoint" class="foot">
    <ProblemLine :text="problem" />
    <div class="buttons">
      <ArchyButton :kind="comments > 0 ? 'primary' : undefined" :disabled="busy" @click="requestChanges">
        Request changes{{ comments > 0 ? ` (${comments})` : "" }}
      </ArchyButton>
      <ArchyButton v-if="!read" @click="$router.replace(`/run/${run.id}`)">Read it first</ArchyButton>
      <ArchyButton v-else :kind="comments > 0 ? undefined : 'primary'" :disabled="busy || !armed" @click="approve">
        {{ run.lands ? "Approve and land" : "Approve" }}
      </ArchyButton>
    </div>
  </div>

  <!-- The question's card is on the first tab. -->
  <template v-else-if="asking">
    <div v-if="tab" class="foot">
      <ArchyButton kind="primary" @click="$router.replace(`/run/${run.id}`)">Show the question</ArchyButton>
    </div>
  </template>

  <div v-else-if="run.resume" class="foot">
    <ProblemLine :text="problem" />
    <div class="buttons">
      <ArchyButton v-if="run.checkout" @click="attempt(() => openShell(run.mend_in))">Open your checkout</ArchyButton>
      <ArchyButton v-if="run.draft" kind="primary" :disabled="busy" @click="start">{{ run.resume }}</ArchyButton>
      <ArchyButton v-else kind="primary" :disabled="!armed" @click="openDialog(ResumeDialog, { run })">{{
        run.resume
      }}</ArchyButton>
    </div>
  </div>

  <div v-else-if="run.live && tab !== 'live'" class="foot">
    <ArchyButton :disabled="!armed" @click="$router.replace(`/run/${run.id}/live`)">Watch live</ArchyButton>
  </div>
  <div v-else-if="run.reverted_by" class="foot">
    <ArchyButton :href="`#/run/${run.reverted_by}`">See its revert</ArchyButton>
  </div>
</template>
