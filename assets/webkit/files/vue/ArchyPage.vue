<script setup lang="ts">
defineProps<{ title: string; tabs?: { label: string; href: string; current: boolean }[] }>();
</script>

<template>
  <div class="archy-page">
    <p class="archy-brand">Archipelago</p>
    <header class="archy-header">
      <h1>{{ title }}</h1>
      <nav v-if="tabs" class="archy-tabs" aria-label="Sections">
        <a v-for="tab in tabs" :key="tab.href" :href="tab.href" :aria-current="tab.current ? 'page' : undefined">{{ tab.label }}</a>
      </nav>
    </header>
    <main class="archy-stack"><slot /></main>
  </div>
</template>
