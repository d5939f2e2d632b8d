<script setup lang="ts">
import { ArchyButton, ArchyState } from "@kit";
import { computed } from "vue";
import { isLive, state } from "../gateway/state";
import NewSessionDialog from "../session/NewSessionDialog.vue";
import SessionRow from "../session/SessionRow.vue";
import { openDialog } from "../ui/dialogs";
import PlacePage from "../ui/PlacePage.vue";

const groups = computed(() => {
  const sessions = state.value?.sessions ?? [];
  const all = [
    { title: "Running", sessions: sessions.filter(isLive) },
    { title: "Over", sessions: sessions.filter((session) => !isLive(session)) },
  ];
  return all.filter((group) => group.sessions.length > 0);
});
</script>

<template>
  <PlacePage title="Sessions">
    <template #action>
      <ArchyButton kind="primary" @click="openDialog(NewSessionDialog, {})">New session</ArchyButton>
    </template>
    <section v-for="group in groups" :key="group.title" class="group">
      <h2>{{ group.title }}</h2>
      <SessionRow v-for="session in group.sessions" :key="session.id" :session="session" with-menu />
    </section>
    <ArchyState
      v-if="groups.length === 0"
      state="empty"
      title="No sessions yet"
      detail="One keeps running when you close this page."
    />
  </PlacePage>
</template>
