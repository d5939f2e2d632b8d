<script setup lang="ts">
import { ArchyButton } from "@kit";
import IconButton from "../ui/IconButton.vue";
import type { Upload } from "./uploads";

defineProps<{ uploads: Upload[] }>();
</script>

<template>
  <ul v-if="uploads.length > 0" class="archy-list uploads">
    <li v-for="upload in uploads" :key="upload.key" class="well">
      <div class="row">
        <div class="archy-grow">
          <span class="one-line bright">{{ upload.name }}</span>
          <small v-if="upload.problem" role="alert">
            {{ upload.taken ? "A file of that name is already here." : upload.problem }}
          </small>
          <progress
            v-else
            class="archy-meter"
            data-tone="info"
            :value="upload.share"
            :aria-label="`Sending ${upload.name}`"
          />
        </div>
        <IconButton :label="`Cancel sending ${upload.name}`" icon="close" @click="upload.cancel()" />
      </div>
      <div v-if="upload.problem && upload.taken" class="buttons">
        <ArchyButton kind="destructive" @click="upload.replace()">Replace</ArchyButton>
        <ArchyButton @click="upload.keepBoth()">Keep both</ArchyButton>
      </div>
      <div v-else-if="upload.problem" class="buttons"><ArchyButton @click="upload.retry()">Try again</ArchyButton></div>
    </li>
  </ul>
</template>
