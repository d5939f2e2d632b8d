<script setup lang="ts">
import { ArchyButton } from "@kit";
import { ref, watch } from "vue";
import { post, withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import type { List } from "../gateway/types";
import { openDialog } from "./dialogs";
import FormDialog from "./FormDialog.vue";
import LineIcon from "./LineIcon.vue";
import NotLoaded from "./NotLoaded.vue";
import ProblemLine from "./ProblemLine.vue";
import TextDialog from "./TextDialog.vue";

interface Folder {
  path: string;
  place: string;
  parent: string;
  children: List<string>;
  truncated: boolean;
}

const props = defineProps<{ title: string; start: string; note?: string; choose: (dir: string) => unknown }>();
const dir = ref(props.start);
const folder = useLoad<Folder>(() => withQuery("folders", { dir: dir.value }), { steady: true });

// The folder to start from may be gone, or not made yet.
watch(
  () => folder.failure?.kind,
  (kind) => {
    if (kind && kind !== "Offline" && !folder.data) dir.value = "~";
  },
);

function enter(name: string) {
  dir.value = `${folder.data?.path.replace(/\/$/, "")}/${name}`;
}

/** The folder that was last tapped may not be shown yet, and must not lose to the one that is. */
async function chooseShown() {
  await folder.refresh();
  if (folder.failure) throw folder.failure;
  await props.choose(folder.data!.path);
}

function askName() {
  async function send(name: string) {
    const made = await post<Folder>("folders", { dir: folder.data?.path, name });
    dir.value = made.path;
  }
  openDialog(TextDialog, { title: "New folder", label: "Name", verb: "Create", send });
}
</script>

<template>
  <FormDialog :title="title" verb="Choose" :incomplete="!folder.data" :send="chooseShown">
    <p v-if="note">{{ note }}</p>
    <NotLoaded v-if="!folder.data" :from="folder" />
    <template v-else>
      <div class="row">
        <code class="archy-grow anywhere">{{ folder.data.place }}</code>
        <ArchyButton :disabled="!folder.data.parent" @click="dir = folder.data.parent">Up</ArchyButton>
        <ArchyButton @click="askName">New…</ArchyButton>
      </div>
      <ProblemLine :text="folder.failure?.message" />
      <div class="menu folders">
        <button v-for="name in folder.data.children" :key="name" type="button" class="row" @click="enter(name)">
          <LineIcon name="folder" />
          <span class="anywhere">{{ name }}</span>
        </button>
        <small v-if="!folder.data.children?.length">It has no folders inside.</small>
        <small v-if="folder.data.truncated">It has more folders than are listed.</small>
      </div>
    </template>
  </FormDialog>
</template>
