<script setup lang="ts">
import { computed } from "vue";
import { ArchyAlert, ArchyButton, ArchyPage, ArchyState, useTask } from "./kit/vue";
import { data, load, notice, path } from "./state";
import ItemView from "./views/ItemView.vue";
import ListView from "./views/ListView.vue";
import SettingsView from "./views/SettingsView.vue";

const name = document.title;
const tabs = computed(() => [
  { label: "Items", href: "#/", current: path.value !== "/settings" },
  { label: "Settings", href: "#/settings", current: path.value === "/settings" },
]);
const item = computed(() => data.value?.items.find(({ id }) => path.value === `/items/${id}`));
const { failure, run } = useTask();
run(load);
</script>

<template>
  <ArchyPage :title="name" :tabs="tabs">
    <ArchyAlert v-if="notice" state="success" class="archy-toast">{{ notice }}</ArchyAlert>
    <ArchyState v-if="!data" :state="failure?.state ?? 'loading'" @retry="run(load)" />
    <SettingsView v-else-if="path === '/settings'" :data="data" />
    <ItemView v-else-if="item || path === '/new'" :key="path" :item="item" />
    <ArchyState v-else-if="path.startsWith('/items/')" state="empty" title="No such item" detail="It may have been deleted.">
      <ArchyButton href="#/">All items</ArchyButton>
    </ArchyState>
    <ListView v-else :data="data" />
  </ArchyPage>
</template>
