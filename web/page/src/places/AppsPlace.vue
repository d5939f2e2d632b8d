<script setup lang="ts">
import { ArchyBadge, ArchyButton, ArchyCard, ArchyState } from "@kit";
import { inquire, post } from "../gateway/api";
import { useLoad } from "../gateway/load";
import { shortPath } from "../gateway/state";
import type { App, Session } from "../gateway/types";
import { enter, openShell } from "../session/actions";
import { showMenu } from "../ui/dialogs";
import IconButton from "../ui/IconButton.vue";
import NotLoaded from "../ui/NotLoaded.vue";
import PlacePage from "../ui/PlacePage.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import { report } from "../ui/toast";

const apps = useLoad<App[]>(() => "apps", { live: true, every: 3000 });

const previewing = ({ preview }: App) => preview?.state === "building" || preview?.state === "running";

/** The tab is opened during the tap, since a browser would block it later. It gets no way back to this page. */
async function openPreview({ dir }: App) {
  const tab = open("about:blank");
  try {
    const { url } = await inquire<{ url: string }>("previews", { dir });
    if (tab) tab.opener = null;
    (tab ?? window).location.assign(url);
  } catch (thrown) {
    tab?.close();
    report(thrown);
  }
}

async function startAgent({ dir }: App) {
  const session = await post<Session>("agents", { dir });
  await enter(session.id, "chat");
}

function showActions(app: App) {
  const { dir } = app;
  showMenu(app.name, [
    { name: "Start the agent there", act: () => startAgent(app) },
    { name: "Open a terminal there", act: () => openShell(dir) },
    !app.check?.running && { name: "Check it", act: () => post("apps/check", { dir }) },
    previewing(app) && { name: "Stop the preview", act: () => post("apps/stop", { dir }) },
  ]);
}
</script>

<template>
  <PlacePage title="Apps">
    <NotLoaded v-if="!apps.data" :from="apps" />
    <ArchyState
      v-else-if="apps.data.length === 0"
      state="empty"
      title="No apps yet"
      detail="Choose Build an app on the node's screen, or run archy app new in a terminal."
    />
    <ArchyCard v-for="app in apps.data" :key="app.dir" :title="app.name">
      <template #action
        ><ArchyBadge>{{ app.checked }}</ArchyBadge></template
      >
      <p>
        {{ app.description }}
        <small class="one-line">{{ shortPath(app.dir) }}</small>
      </p>
      <p v-for="(finding, i) in app.check?.findings" :key="i" class="archy-inset">
        {{ finding.message }} <small>{{ finding.fix }}</small>
      </p>
      <ProblemLine :text="app.preview?.problem" />
      <div class="row">
        <ArchyButton v-if="app.preview?.state === 'running'" kind="primary" @click="openPreview(app)">
          Open the preview
        </ArchyButton>
        <ArchyButton v-else-if="previewing(app)" disabled>Building the preview…</ArchyButton>
        <ArchyButton v-else @click="post('apps/preview', { dir: app.dir }).catch(report)">Start a preview</ArchyButton>
        <span class="archy-grow" />
        <IconButton :label="`Actions for ${app.name}`" icon="more" @click="showActions(app)" />
      </div>
    </ArchyCard>
  </PlacePage>
</template>
