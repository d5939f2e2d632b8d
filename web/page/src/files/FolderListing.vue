<script setup lang="ts">
import { ArchyButton } from "@kit";
import { computed, nextTick, ref, useTemplateRef, watch } from "vue";
import { RouterLink } from "vue-router";
import { withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import type { FileEntry, Session } from "../gateway/types";
import IconButton from "../ui/IconButton.vue";
import LineIcon from "../ui/LineIcon.vue";
import NotLoaded from "../ui/NotLoaded.vue";
import { say } from "../ui/toast";
import { baseName } from "../ui/words";
import FilePicker from "./FilePicker.vue";
import PathTrail from "./PathTrail.vue";
import UploadList from "./UploadList.vue";
import { useUploads } from "./uploads";

const props = defineProps<{ session: Session; path: string }>();
const picker = useTemplateRef("picker");
const searchField = useTemplateRef("searchField");

/** It is undefined while the owner is not searching. */
const wanted = ref<string>();
/** Where each page that has been turned to begins. The last is shown. */
const starts = ref([0]);
const from = computed(() => starts.value.at(-1)!);
watch(wanted, () => (starts.value = [0]), { flush: "sync" });

const folder = useLoad<{ files: FileEntry[]; total: number }>(
  () => withQuery(`sessions/${props.session.id}/files`, { path: props.path, search: wanted.value, from: from.value }),
  { live: true, every: 10_000, steady: true },
);
const end = computed(() => from.value + (folder.data?.files.length ?? 0));

const { uploads, add } = useUploads(props.session.id, "workspace", (file) => say(`Uploaded ${file.name}.`));

function upload(files: Iterable<File>) {
  for (const file of files) add(file, { path: [props.path, file.name].filter(Boolean).join("/") });
}

async function search() {
  wanted.value ??= "";
  await nextTick();
  searchField.value?.focus();
}
defineExpose({ search });
</script>

<template>
  <div v-if="wanted !== undefined" class="bar">
    <input
      ref="searchField"
      v-model="wanted"
      class="archy-input"
      type="search"
      autocapitalize="off"
      placeholder="Search this folder"
      aria-label="Search this folder"
    />
    <IconButton label="Close search" icon="close" @click="wanted = undefined" />
  </div>
  <div
    :key="from"
    class="scroller"
    tabindex="0"
    @dragover.prevent
    @drop.prevent="upload($event.dataTransfer?.files ?? [])"
  >
    <div class="archy-page tight">
      <div><PathTrail :session="session" :path="path" /></div>
      <h2 class="anywhere">{{ baseName(path || session.workspace) }}</h2>
      <NotLoaded v-if="!folder.data" :from="folder" />
      <p v-else-if="folder.data.total === 0" class="archy-card">
        {{ wanted ? "No name here has these letters." : "This folder is empty." }}
      </p>
      <div v-else class="archy-card menu listing">
        <component
          :is="file.kind === 'other' ? 'div' : RouterLink"
          v-for="file in folder.data.files"
          :key="file.path"
          :to="file.kind === 'other' ? undefined : { query: { [file.kind]: file.path } }"
          class="row"
        >
          <LineIcon :name="file.kind === 'folder' ? 'folder' : 'document'" />
          <span class="archy-grow">
            <span class="one-line">{{ file.name }}</span>
            <small v-if="file.kind !== 'folder'">{{ file.about }}</small>
          </span>
        </component>
      </div>
      <div v-if="folder.data && (from > 0 || end < folder.data.total)" class="row">
        <small class="archy-grow">{{ from + 1 }} to {{ end }} of {{ folder.data.total }}</small>
        <ArchyButton :disabled="from === 0" @click="starts.pop()">Previous</ArchyButton>
        <ArchyButton :disabled="end >= folder.data.total" @click="starts.push(end)">Next</ArchyButton>
      </div>
    </div>
  </div>
  <div v-if="folder.data" class="foot">
    <UploadList :uploads="uploads" />
    <div class="buttons">
      <ArchyButton class="by-touch" @click="picker?.takePhoto()"><LineIcon name="camera" />Take a photo</ArchyButton>
      <ArchyButton @click="picker?.chooseFiles()"><LineIcon name="upload" />Upload</ArchyButton>
    </div>
    <FilePicker ref="picker" @chosen="upload" />
  </div>
</template>
