<script setup lang="ts">
import { ArchyButton } from "@kit";
import { watch } from "vue";
import GrowingText from "../chat/GrowingText.vue";
import { inquire, post } from "../gateway/api";
import type { Review } from "../gateway/types";
import { openShell } from "../session/actions";
import { useArmed } from "../ui/armed";
import { useAttempt } from "../ui/attempt";
import { openDialog } from "../ui/dialogs";
import { useKept } from "../ui/kept";
import ProblemLine from "../ui/ProblemLine.vue";
import { act } from "./actions";
import RefusalDialog from "./RefusalDialog.vue";
import ResumeDialog from "./ResumeDialog.vue";

const props = defineProps<{
  run: Review;
  /** The checkpoint's documents and its list of files have come, so that it is not approved unseen. */
  read: boolean;
  comments: number;
  watching: boolean;
  refresh: () => Promise<void>;
}>();

const { busy, problem, attempt } = useAttempt();
const answer = useKept(`answer ${props.run.id}`);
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

async function resume() {
  await act(props.run, { action: "resume", reason: answer.value });
  answer.value = "";
  await props.refresh();
}

const sendAnswer = () => answer.value.trim() && attempt(resume);
const requestChanges = () => openDialog(RefusalDialog, { run: props.run, ruling: "changes_requested", comments: props.comments });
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

  <form v-else-if="run.question && !run.asking" class="foot" @submit.prevent="sendAnswer">
    <ProblemLine :text="problem" />
    <div class="row end">
      <GrowingText v-model="answer" label="Your answer" @send="sendAnswer" />
      <ArchyButton submit kind="primary" :disabled="busy || !answer.trim()">Answer</ArchyButton>
    </div>
  </form>

  <div v-else-if="run.resume && !run.asking" class="foot">
    <ProblemLine :text="problem" />
    <div class="buttons">
      <ArchyButton v-if="run.checkout" @click="attempt(() => openShell(run.mend_in))">Open your checkout</ArchyButton>
      <ArchyButton v-if="run.draft" kind="primary" :disabled="busy" @click="attempt(resume)">{{ run.resume }}</ArchyButton>
      <ArchyButton v-else kind="primary" :disabled="!armed" @click="openDialog(ResumeDialog, { run })">{{ run.resume }}</ArchyButton>
    </div>
  </div>

  <div v-else-if="run.live && !watching" class="foot">
    <ArchyButton :disabled="!armed" @click="$router.replace(`/run/${run.id}/live`)">Watch live</ArchyButton>
  </div>
  <div v-else-if="run.reverted_by" class="foot">
    <ArchyButton :href="`#/run/${run.reverted_by}`">See its revert</ArchyButton>
  </div>
</template>
