<script setup lang="ts">
import { ArchyButton, ArchyState } from "@kit";
import { computed, ref, watch } from "vue";
import { useRouter } from "vue-router";
import { outage, refreshState, state } from "../gateway/state";
import NotLoaded from "../ui/NotLoaded.vue";
import PlacePage from "../ui/PlacePage.vue";
import AskCard from "./AskCard.vue";

const props = defineProps<{ id: string }>();
const router = useRouter();
const ask = computed(() => state.value?.asks?.find(({ id }) => id === props.id));

// A link may be newer than the state, so a request counts as answered only after a fresh look.
const looked = ref(false);
void refreshState().then(() => (looked.value = true));

/** The session or run that asked, once that is known. */
const source = ref("");
const answeredHere = ref(false);
watch(
  ask,
  (now) => {
    if (now) source.value = now.run ? `/run/${now.run}` : `/session/${now.session}`;
    else if (answeredHere.value) void router.replace(source.value);
  },
  { immediate: true },
);
</script>

<template>
  <PlacePage title="Request">
    <AskCard v-if="ask" :ask="ask" :answering="() => (answeredHere = true)" linked />
    <ArchyState
      v-else-if="looked && !outage"
      state="empty"
      title="This request has been answered"
      detail="It was answered on another screen, or the agent no longer waits for it."
    >
      <ArchyButton v-if="source" :href="`#${source}`">See what happened</ArchyButton>
      <ArchyButton v-else href="#/" :kind="state?.waiting ? 'primary' : undefined">
        {{ state?.waiting ? "See what needs you" : "Go to Home" }}
      </ArchyButton>
    </ArchyState>
    <NotLoaded v-else :from="{ failure: outage, refresh: refreshState }" />
  </PlacePage>
</template>
