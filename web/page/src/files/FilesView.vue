<script setup lang="ts">
import { computed, useTemplateRef } from "vue";
import { useRoute } from "vue-router";
import type { Session } from "../gateway/types";
import type { SessionView } from "../session/view";
import FileContents from "./FileContents.vue";
import FolderListing from "./FolderListing.vue";

defineProps<{ session: Session }>();
const route = useRoute();
const listing = useTemplateRef("listing");
const file = computed(() => String(route.query.file ?? ""));
const folder = computed(() => String(route.query.folder ?? ""));

defineExpose<SessionView>({
  get search() {
    return listing.value?.search;
  },
});
</script>

<!-- The open folder or file is in the address, so Back goes up again. -->
<template>
  <FileContents v-if="file" :key="file" :session="session" :path="file" />
  <FolderListing v-else :key="folder" ref="listing" :session="session" :path="folder" />
</template>
