<script setup lang="ts">
import { ArchyCard } from "@kit";
import { computed } from "vue";
import type { SealedWork } from "../gateway/types";
import { openDialog } from "../ui/dialogs";
import EntryList from "./EntryList.vue";
import EvidenceDialog from "./EvidenceDialog.vue";
import EvidenceText from "./EvidenceText.vue";

const props = defineProps<{ run: string; work: SealedWork }>();
defineEmits<{ read: [digest: string] }>();
const evidence = computed(() => props.work.evidence ?? []);
const documents = computed(() => evidence.value.filter(({ kind }) => kind === "document"));
const others = computed(() => evidence.value.filter(({ kind }) => kind !== "document" && kind !== "diff"));
</script>

<!-- All that a checkpoint holds, except its change. -->
<template>
  <ArchyCard v-if="work.findings" title="Worth a look"><EntryList :run="run" :entries="work.findings" /></ArchyCard>
  <ArchyCard v-for="document in documents" :key="document.name + document.digest" :title="document.name">
    <EvidenceText :run="run" :evidence="document" @read="$emit('read', $event)" />
  </ArchyCard>
  <ArchyCard v-if="work.plan" title="Criteria and tasks"><EntryList :run="run" :entries="work.plan" /></ArchyCard>
  <ArchyCard v-if="work.checks" title="Checks"><EntryList :run="run" :entries="work.checks" /></ArchyCard>
  <ArchyCard v-if="others.length > 0" title="Other evidence">
    <div class="menu outlined">
      <button
        v-for="file in others"
        :key="file.name"
        type="button"
        @click="openDialog(EvidenceDialog, { run, evidence: file })"
      >
        <span class="anywhere">{{ file.name }}</span>
      </button>
    </div>
  </ArchyCard>
</template>
