<script setup lang="ts">
import { ArchyButton } from "@kit";
import { computed, ref } from "vue";
import { useRouter } from "vue-router";
import { attachToDraft } from "../chat/draft";
import { withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import { download, pictureAddress } from "../gateway/transfer";
import type { FileView, Session } from "../gateway/types";
import CodeLines from "../text/CodeLines.vue";
import TextBlocks from "../text/TextBlocks.vue";
import { useAttempt } from "../ui/attempt";
import NotLoaded from "../ui/NotLoaded.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import SegmentChoice from "../ui/SegmentChoice.vue";
import { baseName } from "../ui/words";
import PathTrail from "./PathTrail.vue";

const linesAtOnce = 2000;
const forms = [
  { value: "document", title: "Document" },
  { value: "source", title: "Source" },
];

const props = defineProps<{ session: Session; path: string }>();
const router = useRouter();
const view = useLoad<FileView>(() => withQuery(`sessions/${props.session.id}/file`, { path: props.path }));
const form = ref("document");
const linesShown = ref(linesAtOnce);
const lines = computed(() => view.data?.lines?.slice(0, linesShown.value));
const { busy, problem, attempt } = useAttempt();

async function showAgent() {
  await attachToDraft(props.session.id, `${props.session.workspace}/${props.path}`);
  await router.replace(`/session/${props.session.id}/chat`);
}
</script>

<template>
  <div class="scroller" tabindex="0">
    <div class="archy-page tight">
      <div><PathTrail :session="session" :path="path" /></div>
      <div>
        <h2 class="anywhere">{{ view.data?.file.name ?? baseName(path) }}</h2>
        <small>{{ view.data?.about }}</small>
      </div>
      <NotLoaded v-if="!view.data" :from="view" />
      <template v-else>
        <p v-if="view.data.note" class="archy-card">{{ view.data.note }}</p>
        <SegmentChoice v-if="view.data.blocks" v-model="form" label="Show it as" :options="forms" />
        <img v-if="view.data.image" class="picture" :src="pictureAddress(view.data.image)" :alt="view.data.file.name" />
        <TextBlocks v-else-if="view.data.blocks && form === 'document'" :blocks="view.data.blocks" class="archy-card" />
        <template v-else-if="lines">
          <CodeLines :lines="lines" numbered class="well padded" />
          <ArchyButton v-if="view.data.lines!.length > linesShown" @click="linesShown += linesAtOnce"
            >Show more</ArchyButton
          >
        </template>
      </template>
    </div>
  </div>
  <div v-if="view.data" class="foot">
    <ProblemLine :text="problem" />
    <div class="buttons">
      <ArchyButton :disabled="busy" @click="attempt(() => download(session.id, view.data!.file))">Download</ArchyButton>
      <ArchyButton v-if="session.agent" :disabled="busy" @click="attempt(showAgent)">Show the agent</ArchyButton>
    </div>
  </div>
</template>
