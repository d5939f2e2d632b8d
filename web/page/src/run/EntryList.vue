<script setup lang="ts">
import { ArchyButton } from "@kit";
import type { Entry, List } from "../gateway/types";
import { openDialog } from "../ui/dialogs";
import StateBadge from "../ui/StateBadge.vue";
import EvidenceDialog from "./EvidenceDialog.vue";

defineProps<{ run: string; entries: List<Entry> }>();
</script>

<template>
  <ul v-if="entries?.length" class="archy-list">
    <li v-for="(entry, i) in entries" :key="i" class="archy-inset entry">
      <span class="tile-head">
        <strong class="anywhere">{{ entry.title }}</strong>
        <StateBadge :badge="entry.badge" />
      </span>
      <span v-if="entry.detail" class="lines">{{ entry.detail }}</span>
      <div v-if="entry.log?.bytes">
        <ArchyButton @click="openDialog(EvidenceDialog, { run, evidence: entry.log })">Output</ArchyButton>
      </div>
    </li>
  </ul>
</template>
