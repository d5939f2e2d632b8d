<script setup lang="ts">
import { ArchyAlert, ArchyButton, ArchyCard } from "@kit";
import { computed, ref, watch } from "vue";
import { inquire } from "../gateway/api";
import { useLoad } from "../gateway/load";
import { farewell, keepToken, pairingCode } from "../gateway/token";
import { useAttempt } from "../ui/attempt";
import ProblemLine from "../ui/ProblemLine.vue";
import SegmentChoice from "../ui/SegmentChoice.vue";
import TextField from "../ui/TextField.vue";

const proofs: Record<string, { title: string; hint: string; secret?: boolean }> = {
  pairing: { title: "Pairing code", hint: "On the node's screen, open Settings, then Tablet. Scan its code, or type it here." },
  password: { title: "Dashboard password", hint: "The one that opens the Archipelago dashboard.", secret: true },
  passphrase: { title: "Passphrase", hint: "The one that unlocks the node's screen.", secret: true },
  code: { title: "Second factor", hint: "Six digits from your authenticator, or a backup code." },
};

// Signing in says so, if the node is away.
const hello = useLoad<{ name: string; proofs: string[] }>(() => "hello");
const offered = computed(() => (hello.data?.proofs ?? []).map((value) => ({ value, title: proofs[value].title })));
const proof = ref("pairing");
const secret = ref("");
let pending: string | undefined;
const { busy, problem, attempt } = useAttempt();

function askFor(next: string) {
  proof.value = next;
  secret.value = "";
  problem.value = "";
  pending = undefined;
}

async function signIn() {
  const request = { proof: proof.value, secret: secret.value, pending };
  const answer = await inquire<{ token: string; pending?: string }>("sign-in", request);
  if (!answer.pending) return keepToken(answer.token);
  askFor("code");
  pending = answer.pending;
}

function tryCode(code: string) {
  if (!code) return;
  pairingCode.value = "";
  askFor("pairing");
  secret.value = code;
  void attempt(signIn);
}
watch(pairingCode, tryCode, { immediate: true });
</script>

<template>
  <main class="archy-page sign-in">
    <p class="archy-brand">Archipelago Terminal</p>
    <h1>{{ hello.data?.name || "Terminal" }}</h1>
    <ArchyAlert v-if="farewell" state="denied">{{ farewell }}</ArchyAlert>
    <ArchyCard title="Sign in">
      <SegmentChoice
        v-if="offered.length > 1"
        label="How to sign in"
        :options="offered"
        :model-value="proof"
        @update:model-value="askFor"
      />
      <form class="archy-stack" @submit.prevent="attempt(signIn)">
        <p>{{ proofs[proof].hint }}</p>
        <TextField v-model="secret" :label="proofs[proof].title" :type="proofs[proof].secret ? 'password' : 'text'" />
        <ProblemLine :text="problem" />
        <ArchyButton submit kind="primary" :disabled="busy">Sign in</ArchyButton>
      </form>
    </ArchyCard>
    <small v-if="!farewell">Your sessions keep running while you are signed out.</small>
  </main>
</template>
