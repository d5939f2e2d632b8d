<script setup lang="ts">
import { ArchyButton, ArchyState } from "@kit";
import { computed, ref, useTemplateRef, watchEffect } from "vue";
import { useRouter } from "vue-router";
import SessionChanges from "../changes/SessionChanges.vue";
import ChatView from "../chat/ChatView.vue";
import FilesView from "../files/FilesView.vue";
import { outage, refreshState, state } from "../gateway/state";
import TerminalView from "../terminal/TerminalView.vue";
import { showMenu } from "../ui/dialogs";
import IconButton from "../ui/IconButton.vue";
import NotLoaded from "../ui/NotLoaded.vue";
import OutageLine from "../ui/OutageLine.vue";
import TabbedPage from "../ui/TabbedPage.vue";
import { useSubtitle } from "../ui/title";
import { dotted } from "../ui/words";
import { sessionMenu } from "./actions";
import type { SessionView } from "./view";

const views = [
  { tab: "chat", name: "Chat", component: ChatView, needsAgent: true },
  { tab: "terminal", name: "Terminal", component: TerminalView },
  { tab: "changes", name: "Changes", component: SessionChanges, needsAgent: true },
  { tab: "files", name: "Files", component: FilesView },
];

const props = defineProps<{ id: string; tab?: string }>();
const router = useRouter();
const front = useTemplateRef<SessionView>("front");
const session = computed(() => state.value?.sessions.find(({ id }) => id === props.id));
const shown = computed(() => views.find(({ tab }) => tab === props.tab));

// A link may be newer than the state, so a session counts as gone only after a fresh look.
const looked = ref(false);
void refreshState().then(() => (looked.value = true));

// The first tab goes into the address, so that it stays when an agent starts or stops.
watchEffect(() => {
  if (!session.value || shown.value) return;
  void router.replace(`/session/${props.id}/${session.value.agent?.running ? "chat" : "terminal"}`);
});

const tabs = computed(() => {
  if (!session.value) return [];
  const { agent } = session.value;
  const offered = views.filter((view) => agent || !view.needsAgent || view === shown.value);
  return offered.map(({ tab, name }) => ({
    path: `/session/${props.id}/${tab}`,
    name,
    count: tab === "changes" ? agent?.changed_files : 0,
    current: tab === props.tab,
  }));
});

/** What waits, less what this tab is already showing. */
const waiting = computed(() => {
  const asks = state.value?.asks?.filter((ask) => ask.session === props.id).length ?? 0;
  const own = asks || Number(session.value?.needs_you ?? 0);
  const inView = props.tab === "chat" || props.tab === "terminal";
  return (state.value?.waiting ?? 0) - (inView ? own : 0);
});

useSubtitle(() => dotted(session.value?.name, front.value?.programTitle));

function showActions() {
  if (!session.value) return;
  showMenu(session.value.name, [...(front.value?.menu?.() ?? []), ...sessionMenu(session.value)]);
}
</script>

<template>
  <TabbedPage
    :title="session?.name ?? 'Session'"
    :detail="dotted(front?.status ?? session?.badge.text, session?.place)"
    :tabs="tabs"
    :waiting="waiting"
    parent="/sessions"
  >
    <template v-if="session" #tools>
      <IconButton v-if="front?.search" label="Search" icon="search" @click="front.search()" />
      <IconButton label="More" icon="more" @click="showActions" />
    </template>
    <OutageLine v-if="tab !== 'terminal'" />
    <component :is="shown.component" v-if="session && shown" ref="front" :session="session" />
    <div v-else class="archy-page whole">
      <ArchyState
        v-if="state && !session && looked && !outage"
        state="empty"
        title="This session is gone"
        detail="It has been forgotten. Its files are kept."
      >
        <ArchyButton href="#/sessions">All sessions</ArchyButton>
      </ArchyState>
      <NotLoaded v-else :from="{ failure: outage, refresh: refreshState }" />
    </div>
  </TabbedPage>
</template>
