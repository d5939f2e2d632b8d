<script setup lang="ts">
import { ArchyCard } from "@kit";
import type { Review } from "../gateway/types";
import { openDialog } from "../ui/dialogs";
import FactList from "../ui/FactList.vue";
import LineIcon from "../ui/LineIcon.vue";
import StateBadge from "../ui/StateBadge.vue";
import EntryList from "./EntryList.vue";
import PhaseDialog from "./PhaseDialog.vue";

defineProps<{ run: Review }>();

const clock = (time: string) => new Date(time).toLocaleTimeString([], { timeStyle: "short" });
</script>

<template>
  <ArchyCard title="Steps">
    <div class="menu">
      <component
        :is="sealed ? 'button' : 'div'"
        v-for="{ phase, title, badge, sealed } in run.phases"
        :key="phase"
        class="row"
        @click="sealed && openDialog(PhaseDialog, { run: run.id, title, work: sealed })"
      >
        <span class="archy-grow">{{ title }}</span>
        <StateBadge :badge="badge" />
        <LineIcon name="right" :class="{ unseen: !sealed }" />
      </component>
    </div>
  </ArchyCard>
  <ArchyCard title="Terms"><FactList :facts="run.facts" /></ArchyCard>
  <ArchyCard v-if="run.attempts" title="Attempts"><EntryList :run="run.id" :entries="run.attempts" /></ArchyCard>
  <ArchyCard title="Timeline">
    <dl class="facts">
      <template v-for="(moment, i) in run.timeline" :key="i">
        <dt>{{ clock(moment.at) }}</dt>
        <dd class="clamp">{{ moment.text }}</dd>
      </template>
    </dl>
  </ArchyCard>
</template>
