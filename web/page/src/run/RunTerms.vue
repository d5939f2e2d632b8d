<script setup lang="ts">
import { ArchyToggle } from "@kit";
import TextField from "../ui/TextField.vue";
import AgentChain from "./AgentChain.vue";

defineProps<{ alreadyUnconfined?: boolean }>();
const check = defineModel<string>("check", { required: true });
const prepare = defineModel<string>("prepare", { required: true });
/** A run that only lands has none. */
const agents = defineModel<string[]>("agents");
const unconfined = defineModel<boolean>("unconfined", { required: true });
</script>

<template>
  <TextField v-model="check" label="The command that tests the change" />
  <TextField v-model="prepare" label="The command that installs what the project needs" />
  <AgentChain v-if="agents" v-model="agents" />
  <div v-if="!alreadyUnconfined">
    <ArchyToggle v-model="unconfined" label="Run unconfined" />
    <small>
      {{ agents ? "The agent and the tests" : "The tests" }} can then reach all of this account's files and sign-ins.
    </small>
  </div>
</template>
