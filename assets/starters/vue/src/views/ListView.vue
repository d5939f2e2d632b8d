<script setup lang="ts">
import { computed } from "vue";
import { ArchyBadge, ArchyButton, ArchyCard, ArchyState } from "../kit/vue";
import type { Data } from "../state";

const { data } = defineProps<{ data: Data }>();
const shown = computed(() => data.items.filter((item) => data.settings.showDone || !item.done));
const allDone = { title: "All done", detail: "Finished items are hidden. Settings can show them." };
</script>

<template>
  <ArchyState v-if="shown.length === 0" state="empty" v-bind="data.items.length > 0 ? allDone : {}">
    <ArchyButton kind="primary" href="#/new">Add an item</ArchyButton>
  </ArchyState>
  <ArchyCard v-else :title="data.settings.heading">
    <template #action><ArchyButton kind="primary" href="#/new">Add an item</ArchyButton></template>
    <ul class="archy-list">
      <li v-for="item in shown" :key="item.id">
        <a class="archy-row" :href="`#/items/${item.id}`">
          <span class="archy-grow"><strong>{{ item.title }}</strong><small>{{ item.notes }}</small></span>
          <ArchyBadge :tone="item.done ? 'success' : 'info'">{{ item.done ? "Done" : "Open" }}</ArchyBadge>
        </a>
      </li>
    </ul>
  </ArchyCard>
</template>
