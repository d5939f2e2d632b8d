<script setup lang="ts">
import { ArchyButton, ArchyCard, ArchyToggle } from "@kit";
import { ref, watch } from "vue";
import { post } from "../gateway/api";
import { useLoad } from "../gateway/load";
import { confirm } from "../ui/dialogs";
import NotLoaded from "../ui/NotLoaded.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import TextField from "../ui/TextField.vue";
import { copy, report, say } from "../ui/toast";

interface Notifications {
  enabled: boolean;
  url: string;
  details: boolean;
  problem: string;
  subscribe: string;
  last: string;
  suggested: string;
}

const status = useLoad<Notifications>(() => "notifications", { live: true });
const topic = ref("");
watch(
  () => status.data?.suggested,
  (suggested) => (topic.value = suggested ?? ""),
  { once: true },
);

const set = (change: { url?: string; details?: boolean }) => post("notifications", change).catch(report);

async function test() {
  await post("notifications/test");
  say("Sent. Your phone should show “Notifications work.”");
}

function turnOff() {
  const send = () => post("notifications", { url: "" });
  const text = "The topic's address is forgotten.";
  confirm({ title: "Turn notifications off?", verb: "Turn them off", text, send, destructive: true });
}
</script>

<template>
  <ArchyCard title="Notifications">
    <NotLoaded v-if="!status.data" :from="status" />
    <template v-else-if="!status.data.enabled">
      <p>
        Your phone can ring when something needs you, through the ntfy app. Whoever knows a topic's name can read it.
        Messages hold no command, prompt or output unless you ask for that.
      </p>
      <TextField v-model="topic" label="The topic's address" />
      <div><ArchyButton :disabled="!topic.trim()" @click="set({ url: topic })">Connect a phone</ArchyButton></div>
    </template>
    <template v-else>
      <p>
        Subscribe in the ntfy app to this topic. On Android,
        <a class="inline-link" :href="status.data.subscribe">this link</a> does that.
      </p>
      <pre class="well padded">{{ status.data.url }}</pre>
      <ProblemLine v-if="status.data.problem" :text="status.data.problem" />
      <small v-else>{{ status.data.last }}</small>
      <div class="buttons">
        <ArchyButton @click="copy(status.data.url)">Copy</ArchyButton>
        <ArchyButton @click="test().catch(report)">Send a test</ArchyButton>
        <ArchyButton @click="turnOff">Turn off</ArchyButton>
      </div>
      <ArchyToggle
        :model-value="status.data.details"
        label="Say what it is about, which the topic's server can read"
        @update:model-value="set({ details: Boolean($event) })"
      />
    </template>
  </ArchyCard>
</template>
