<script setup lang="ts">
import { computed, ref, watch } from "vue";
import { RouterLink, RouterView, useRoute } from "vue-router";
import { followState, state } from "../gateway/state";
import { pairingCode } from "../gateway/token";
import type { IconName } from "./icons";
import { listen } from "./lifetime";
import LineIcon from "./LineIcon.vue";

const places: { path: string; name: string; icon: IconName }[] = [
  { path: "/", name: "Home", icon: "home" },
  { path: "/sessions", name: "Sessions", icon: "sessions" },
  { path: "/runs", name: "Runs", icon: "runs" },
  { path: "/usage", name: "Usage", icon: "usage" },
  { path: "/apps", name: "Apps", icon: "apps" },
  { path: "/settings", name: "Settings", icon: "settings" },
];

const route = useRoute();
followState();
// A code is kept until the token has proved good, since that may turn out to be revoked.
watch(state, () => (pairingCode.value = ""));

const counts = computed<Record<string, number | undefined>>(() => ({
  "/": state.value?.waiting,
  "/sessions": state.value?.sessions.filter((session) => session.needs_you || session.asking).length,
  "/runs": state.value?.runs.length,
}));

/** A phone is upright, and its software keyboard has left less than this many pixels. */
const typing = ref(false);
const leastRoom = 500;

/** Keeps the frame and its dialogs above the software keyboard, where that only covers the page. */
function followViewport() {
  if (visualViewport?.scale !== 1) return;
  const { style } = document.documentElement;
  style.setProperty("--view-top", `${visualViewport.offsetTop}px`);
  style.setProperty("--view-height", `${visualViewport.height}px`);
  const upright = screen.orientation?.type.startsWith("portrait") && visualViewport.width < 640;
  const editing = document.activeElement?.matches("input, textarea") ?? false;
  typing.value = upright && editing && visualViewport.height < Math.min(leastRoom, screen.height * 0.65);
}

if (visualViewport) {
  listen(visualViewport, "resize", followViewport);
  listen(visualViewport, "scroll", followViewport);
}
</script>

<template>
  <div class="frame" :class="{ inside: route.meta.within, typing }">
    <nav class="places" aria-label="Places">
      <p class="archy-brand">
        <span class="one-line">{{ state?.name }}</span>
      </p>
      <RouterLink
        v-for="place in places"
        :key="place.path"
        :to="place.path"
        :title="place.name"
        :class="{ current: place.path === (route.meta.within ?? route.path) }"
      >
        <LineIcon :name="place.icon" />
        <span class="place-name">{{ place.name }}</span>
        <span v-if="counts[place.path]" class="count">{{ counts[place.path] }}</span>
      </RouterLink>
    </nav>
    <RouterView v-slot="{ Component }">
      <component :is="Component" :key="String(route.params.id)" />
    </RouterView>
  </div>
</template>
