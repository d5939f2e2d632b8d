<script setup lang="ts">
import { reactive } from "vue";
import { ArchyAlert, ArchyButton, ArchyCard, ArchyField, ArchyToggle, useTask } from "../kit/vue";
import { change, type Data } from "../state";

const { data } = defineProps<{ data: Data }>();
const draft = reactive({ ...data.settings });
const { busy, failure, run } = useTask();
const save = () => run(() => change("PUT", "api/settings", draft, "Settings saved."));
</script>

<template>
  <ArchyCard title="Settings">
    <form class="archy-stack" @submit.prevent="save">
      <ArchyField v-model="draft.heading" label="Heading of the list" :problem="failure?.fields.heading" />
      <ArchyToggle v-model="draft.showDone" label="Show finished items" />
      <ArchyAlert v-if="failure" :state="failure.state">{{ failure.message }}</ArchyAlert>
      <div class="archy-cluster"><ArchyButton kind="primary" submit :disabled="busy">Save</ArchyButton></div>
    </form>
  </ArchyCard>
</template>
