<script setup lang="ts">
import { ArchyCard } from "@kit";
import { ref } from "vue";
import { useLoad } from "../gateway/load";
import type { Usage } from "../gateway/types";
import NotLoaded from "../ui/NotLoaded.vue";
import PlacePage from "../ui/PlacePage.vue";
import SegmentChoice from "../ui/SegmentChoice.vue";
import UsageChart from "./UsageChart.vue";

const ranges = [
  { value: "day", title: "Day" },
  { value: "week", title: "Week" },
  { value: "month", title: "Month" },
  { value: "all", title: "All" },
];
const range = ref("week");
const usage = useLoad<Usage>(() => `usage?range=${range.value}`, { every: 30_000, steady: true });
</script>

<template>
  <PlacePage title="Usage">
    <NotLoaded v-if="!usage.data" :from="usage" />
    <template v-else>
      <ArchyCard title="Allowance">
        <p>{{ usage.data.verdict }}</p>
        <div v-if="usage.data.gauges.length > 0" class="archy-grid">
          <div v-for="gauge in usage.data.gauges" :key="gauge.name" class="archy-inset figure">
            <small>{{ gauge.name }}</small>
            <strong v-if="gauge.percent === null">Unknown</strong>
            <template v-else>
              <strong>{{ Math.round(gauge.percent) }} % used</strong>
              <progress
                class="archy-meter"
                max="100"
                :value="gauge.percent"
                :aria-label="gauge.name"
                :data-tone="gauge.tone"
              />
            </template>
            <small>{{ gauge.detail }}</small>
          </div>
        </div>
      </ArchyCard>

      <ArchyCard title="Tokens">
        <SegmentChoice v-model="range" label="Range" :options="ranges" />
        <p v-if="usage.data.nothing">{{ usage.data.nothing }}</p>
        <template v-else>
          <UsageChart :series="usage.data.series ?? []" :columns="usage.data.columns ?? []" />
          <div class="figures">
            <div v-for="figure in usage.data.figures" :key="figure.name" class="archy-inset figure">
              <small>{{ figure.name }}</small>
              <strong>{{ figure.value }}</strong>
              <small>{{ figure.detail }}</small>
            </div>
          </div>
        </template>
      </ArchyCard>

      <ArchyCard v-for="ranking in usage.data.rankings" :key="ranking.title" :title="ranking.title">
        <div v-for="(share, i) in ranking.shares" :key="i" class="share">
          <span class="one-line">{{ share.name }}</span>
          <small>{{ share.amount }}</small>
          <progress class="archy-meter" max="100" :value="share.percent" :aria-label="share.name" data-tone="info" />
        </div>
      </ArchyCard>
    </template>
  </PlacePage>
</template>
