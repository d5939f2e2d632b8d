<script setup lang="ts">
import { ArchyButton, ArchyCard, ArchyToggle } from "@kit";
import { signOut } from "../gateway/signout";
import { state } from "../gateway/state";
import { fontSize, screenReader, stepFont } from "../terminal/preferences";
import FactList from "../ui/FactList.vue";
import PlacePage from "../ui/PlacePage.vue";
import NotificationsCard from "./NotificationsCard.vue";

const installed = matchMedia("(display-mode: standalone)").matches;
</script>

<template>
  <PlacePage title="Settings" works-offline>
    <NotificationsCard />

    <ArchyCard title="Terminal">
      <div class="row">
        <span class="archy-grow">Text size {{ fontSize }}</span>
        <ArchyButton @click="stepFont(-1)">Smaller</ArchyButton>
        <ArchyButton @click="stepFont(1)">Larger</ArchyButton>
      </div>
      <ArchyToggle v-model="screenReader" label="Screen reader mode" />
    </ArchyCard>

    <ArchyCard v-if="state" :title="state.name || 'The node'">
      <FactList :facts="state.facts" />
      <small>System, Accounts, Setup and Backup are changed on the node's own screen.</small>
    </ArchyCard>

    <ArchyCard title="This device">
      <p v-if="!installed">To open this like an app, choose “Add to Home Screen” in your browser's menu.</p>
      <p>Your sessions keep running while you are signed out.</p>
      <div><ArchyButton @click="signOut">Sign out</ArchyButton></div>
    </ArchyCard>
  </PlacePage>
</template>
