<script setup lang="ts">
import { computed, ref } from "vue";
import type { ChartColumn } from "../gateway/types";

const props = defineProps<{ series: string[]; columns: ChartColumn[] }>();
const chosenTitle = ref("");

const total = (column: ChartColumn) => column.values.reduce((sum, value) => sum + value, 0);
const tallest = computed(() => props.columns.reduce((a, b) => (total(b) > total(a) ? b : a)));

/** At first, the last column with any use. */
const chosen = computed(() => {
  const picked = props.columns.findIndex((column) => column.title === chosenTitle.value);
  return picked >= 0 ? picked : Math.max(props.columns.findLastIndex(total), 0);
});
const readout = computed(() => `${props.columns[chosen.value].title}: ${props.columns[chosen.value].amount} tokens`);
const axis = computed(() => [0, Math.floor(props.columns.length / 2), -1].map((at) => props.columns.at(at)?.name));

function choose(index: number) {
  chosenTitle.value = props.columns[Math.min(Math.max(index, 0), props.columns.length - 1)].title;
}

/** Bars are narrower than a finger, so the whole plot is one control that a finger slides along. */
function point({ currentTarget, clientX }: PointerEvent) {
  const { left, width } = (currentTarget as Element).getBoundingClientRect();
  choose(Math.floor(((clientX - left) / width) * props.columns.length));
}
</script>

<template>
  <div class="chart">
    <small>{{ tallest.amount }}</small>
    <div
      class="plot"
      role="slider"
      tabindex="0"
      aria-label="Tokens over time"
      aria-valuemin="0"
      :aria-valuemax="columns.length - 1"
      :aria-valuenow="chosen"
      :aria-valuetext="readout"
      @pointerdown="point"
      @pointermove="point"
      @keydown.left.prevent="choose(chosen - 1)"
      @keydown.right.prevent="choose(chosen + 1)"
    >
      <div v-for="(column, i) in columns" :key="column.title" :class="{ chosen: i === chosen }">
        <div
          v-for="(value, s) in column.values"
          :key="s"
          :class="`series-${s}`"
          :style="{ height: `${(100 * value) / total(tallest)}%` }"
        />
      </div>
    </div>
    <div class="axis">
      <small v-for="(name, i) in axis" :key="i">{{ name }}</small>
    </div>
    <strong>{{ readout }}</strong>
    <ul class="legend">
      <li v-for="(name, s) in series" :key="name">
        <span class="swatch" :class="`series-${s}`" />
        <span class="one-line">{{ name }}</span>
        <small>{{ columns[chosen].amounts[s] }}</small>
      </li>
    </ul>
  </div>
</template>
