<script setup lang="ts">
import { ArchyAlert, ArchyButton, ArchyCard } from "@kit";
import { computed, ref } from "vue";
import { RouterLink } from "vue-router";
import AskCard from "../chat/AskCard.vue";
import { state } from "../gateway/state";
import type { Change, Review } from "../gateway/types";
import LineCounts from "../text/LineCounts.vue";
import TextBlocks from "../text/TextBlocks.vue";
import { openDialog } from "../ui/dialogs";
import StateBadge from "../ui/StateBadge.vue";
import EvidenceDialog from "./EvidenceDialog.vue";
import SealedPapers from "./SealedPapers.vue";

const filesListed = 8;
const longGoal = 600;

const props = defineProps<{ run: Review; change?: Change }>();
defineEmits<{ read: [digest: string] }>();
const asks = computed(() => state.value?.asks?.filter((ask) => ask.run === props.run.id));
const files = computed(() => props.change?.files ?? []);
const goalWanted = ref(false);
const goalFolded = computed(() => props.run.goal.length > longGoal && !goalWanted.value);
</script>

<template>
  <AskCard v-for="ask in asks" :key="ask.id" :ask="ask" />
  <section class="archy-card archy-stack">
    <div class="archy-header">
      <StateBadge :badge="run.badge" />
      <small>{{ run.updated }}</small>
    </div>
    <p v-if="!asks?.length" class="lines bright" role="status">{{ run.status }}</p>
    <ArchyAlert v-if="run.warning" state="denied">{{ run.warning }}</ArchyAlert>
    <div v-if="run.summary?.length">
      <small>The agent says</small>
      <TextBlocks :blocks="run.summary" />
    </div>
    <div v-if="run.tests" class="archy-inset row">
      <div class="archy-grow">
        <strong :data-tone="run.tests.badge.tone" class="toned">{{ run.tests.badge.text }}</strong>
        <code v-if="run.charter.check" class="clamp">{{ run.charter.check }}</code>
        <small v-else class="clamp">This run has no command that tests it.</small>
      </div>
      <ArchyButton
        v-if="run.tests.log?.bytes"
        @click="openDialog(EvidenceDialog, { run: run.id, evidence: run.tests.log })"
      >
        Output
      </ArchyButton>
    </div>
  </section>

  <ArchyCard v-if="change && files.length > 0" title="Files">
    <template #action
      ><small>{{ change.summary }}</small></template
    >
    <div class="menu">
      <RouterLink
        v-for="file in files.slice(0, filesListed)"
        :key="file.path"
        :to="`/run/${run.id}/changes`"
        replace
        class="row"
      >
        <span class="archy-grow anywhere">{{ file.path }}</span>
        <LineCounts :of="file" />
      </RouterLink>
      <RouterLink v-if="files.length > filesListed" :to="`/run/${run.id}/changes`" replace
        >All {{ files.length }} files</RouterLink
      >
    </div>
  </ArchyCard>

  <SealedPapers v-if="run.latest" :run="run.id" :work="run.latest" @read="$emit('read', $event)" />

  <ArchyCard title="What you asked for">
    <TextBlocks :blocks="run.request" :class="{ folded: goalFolded }" />
    <ArchyButton v-if="goalFolded" @click="goalWanted = true">Show all of it</ArchyButton>
    <p v-if="run.sent_back" class="archy-inset lines">You last sent it back with: {{ run.sent_back }}</p>
  </ArchyCard>
</template>
