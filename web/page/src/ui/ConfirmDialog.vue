<script setup lang="ts">
import FormDialog from "./FormDialog.vue";

defineProps<{
  title: string;
  verb: string;
  send: () => Promise<unknown>;
  text?: string;
  /** Something to be judged exactly, such as an address. */
  quote?: string;
  destructive?: boolean;
}>();
</script>

<template>
  <FormDialog :title="title" :verb="verb" :send="send" :destructive="destructive">
    <p v-if="text">{{ text }}</p>
    <pre v-if="quote" class="well padded">{{ quote }}</pre>
  </FormDialog>
</template>
