<script setup lang="ts">
import { ref } from "vue";
import FormDialog from "./FormDialog.vue";
import TextField from "./TextField.vue";

const props = defineProps<{
  title: string;
  label: string;
  verb: string;
  send: (text: string) => Promise<unknown>;
  initial?: string;
  multiline?: boolean;
}>();
const text = ref(props.initial ?? "");
</script>

<template>
  <FormDialog :title="title" :verb="verb" :send="() => send(text)">
    <TextField v-model="text" :label="label" :multiline="multiline" />
  </FormDialog>
</template>
