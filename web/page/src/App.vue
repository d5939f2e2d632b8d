<script setup lang="ts">
import { watch, watchEffect } from "vue";
import { useRoute } from "vue-router";
import { finishSignOut } from "./gateway/signout";
import { state } from "./gateway/state";
import { token } from "./gateway/token";
import SignIn from "./places/SignIn.vue";
import AppFrame from "./ui/AppFrame.vue";
import { closeAllDialogs, closeDialog, dialogs } from "./ui/dialogs";
import { subtitle } from "./ui/title";
import { toast } from "./ui/toast";

const route = useRoute();
watch([() => route.path, token], closeAllDialogs);

watchEffect(() => {
  const count = state.value?.waiting ? `(${state.value.waiting}) ` : "";
  document.title = count + [subtitle.value, "Archipelago Terminal"].filter(Boolean).join(" · ");
});

void finishSignOut();
addEventListener("online", finishSignOut);
</script>

<template>
  <AppFrame v-if="token" :key="token" />
  <SignIn v-else />
  <component
    :is="dialog.component"
    v-for="dialog in dialogs"
    :key="dialog.key"
    v-bind="dialog.props"
    @close="closeDialog(dialog)"
  />
  <div aria-live="polite">
    <p v-if="toast" class="toast" :data-tone="toast.tone">{{ toast.text }}</p>
  </div>
</template>
