<script setup lang="ts">
import { RouterLink } from "vue-router";
import { goBack } from "../router";
import IconButton from "./IconButton.vue";
import LineIcon from "./LineIcon.vue";

export interface Tab {
  path: string;
  name: string;
  count?: number;
  current: boolean;
}

defineProps<{
  title: string;
  detail: string;
  tabs: Tab[];
  /** Where Back leads after a link from outside. */
  parent: string;
  /** How many other things need the owner. */
  waiting: number;
}>();
</script>

<!-- The page of one session or run. A tab replaces the address, so Back leaves the page. -->
<template>
  <main class="panel">
    <header class="page-head">
      <IconButton label="Back" icon="left" @click="goBack(parent)" />
      <div class="page-title">
        <h1 class="one-line">{{ title }}</h1>
        <small class="one-line">{{ detail }}</small>
      </div>
      <nav v-if="tabs.length > 0" class="page-tabs" aria-label="Views">
        <RouterLink v-for="tab in tabs" :key="tab.path" :to="tab.path" replace :class="{ current: tab.current }">
          {{ tab.name }} <small v-if="tab.count">{{ tab.count }}</small>
        </RouterLink>
      </nav>
      <div class="page-tools">
        <RouterLink
          v-if="waiting > 0"
          to="/"
          class="archy-button waiting"
          data-kind="primary"
          :aria-label="`${waiting} more ${waiting === 1 ? 'needs' : 'need'} you`"
        >
          <LineIcon name="alert" />{{ waiting }}
        </RouterLink>
        <slot name="tools" />
      </div>
    </header>
    <slot />
  </main>
</template>
