<script setup lang="ts">
import { computed } from "vue";
import { post } from "../gateway/api";
import { useLoad } from "../gateway/load";
import type { Account, Session } from "../gateway/types";
import { useAttempt } from "../ui/attempt";
import NotLoaded from "../ui/NotLoaded.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import ViewDialog from "../ui/ViewDialog.vue";

const props = defineProps<{ session: Session }>();
const emit = defineEmits<{ close: [] }>();
const accounts = useLoad<Account[]>(() => "accounts?sign_ins=true");
const others = computed(() => accounts.data?.filter((account) => account.id !== props.session.agent?.account));
const { busy, problem, attempt } = useAttempt();

async function handOff({ id }: Account) {
  await post(`sessions/${props.session.id}/handoff`, { account: id });
  emit("close");
}
</script>

<template>
  <ViewDialog title="Hand off" @close="$emit('close')">
    <p>
      A handoff stops {{ session.agent?.title }}. The next agent, and so its provider, gets a note of the task, the last
      messages and the changed files.
    </p>
    <NotLoaded v-if="!others" :from="accounts" />
    <p v-else-if="others.length === 0">No other agent or account is installed. Add one on the node's screen.</p>
    <div v-else class="menu outlined">
      <button
        v-for="account in others"
        :key="account.id"
        type="button"
        :disabled="busy || !!account.obstacle"
        @click="attempt(() => handOff(account))"
      >
        {{ account.title }}
        <small>{{ account.obstacle || (account.id === session.agent?.next ? "Next in line" : "Available") }}</small>
      </button>
    </div>
    <ProblemLine :text="problem" />
  </ViewDialog>
</template>
