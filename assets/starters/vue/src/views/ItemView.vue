<script setup lang="ts">
import { reactive, ref } from "vue";
import { ArchyAlert, ArchyButton, ArchyCard, ArchyDialog, ArchyField, ArchyToggle, useTask } from "../kit/vue";
import { change, type Item } from "../state";

const { item } = defineProps<{ item?: Item }>();
const draft = reactive({ title: "", notes: "", done: false, ...item });
const asking = ref(false);
const { busy, failure, run } = useTask();

const save = () => run(() => (item ? change("PUT", `api/items/${item.id}`, draft, "Saved.") : change("POST", "api/items", draft, "Added.")));

function remove() {
  asking.value = false;
  return run(() => change("DELETE", `api/items/${item?.id}`, {}, "Deleted."));
}
</script>

<template>
  <ArchyCard :title="item?.title ?? 'New item'">
    <form class="archy-stack" @submit.prevent="save">
      <ArchyField v-model="draft.title" label="Title" :problem="failure?.fields.title" />
      <ArchyField v-model="draft.notes" label="Notes" multiline />
      <ArchyToggle v-model="draft.done" label="Done" />
      <ArchyAlert v-if="failure" :state="failure.state">{{ failure.message }}</ArchyAlert>
      <div class="archy-cluster">
        <ArchyButton kind="primary" submit :disabled="busy">Save</ArchyButton>
        <ArchyButton href="#/">Cancel</ArchyButton>
        <ArchyButton v-if="item" kind="destructive" @click="asking = true">Delete…</ArchyButton>
      </div>
    </form>
    <ArchyDialog v-model="asking" title="Delete this item?">
      <p>This cannot be undone.</p>
      <div class="archy-cluster">
        <ArchyButton @click="asking = false">Keep it</ArchyButton>
        <ArchyButton kind="destructive" @click="remove">Delete</ArchyButton>
      </div>
    </ArchyDialog>
  </ArchyCard>
</template>
