<script lang="ts">
/** How far each place was scrolled, so that coming back to it shows the same part. */
const offsets = new Map<string, number>();
</script>

<script setup lang="ts">
import { onBeforeUnmount, onMounted, useTemplateRef } from "vue";
import { outage, refreshState, state } from "../gateway/state";
import NotLoaded from "./NotLoaded.vue";
import OutageLine from "./OutageLine.vue";

const props = defineProps<{ title: string; worksOffline?: boolean }>();
const scroller = useTemplateRef("scroller");
onMounted(() => scroller.value?.scrollTo(0, offsets.get(props.title) ?? 0));
onBeforeUnmount(() => offsets.set(props.title, scroller.value?.scrollTop ?? 0));
</script>

<template>
  <main class="panel">
    <OutageLine />
    <div ref="scroller" class="scroller" tabindex="0">
      <div class="archy-page">
        <header class="place-head">
          <h1 class="one-line">{{ title }}</h1>
          <slot v-if="state" name="action" />
        </header>
        <slot v-if="state || worksOffline" />
        <NotLoaded v-else :from="{ failure: outage, refresh: refreshState }" />
      </div>
    </div>
  </main>
</template>
