<script setup lang="ts">
import { ArchyField } from "@kit";

defineProps<{ label: string; multiline?: boolean; prose?: boolean }>();
const text = defineModel<string>({ required: true });
</script>

<!-- A phone's keyboard corrects and capitalises only prose, and never a name, a path or a command. -->
<template>
  <ArchyField
    :model-value="text"
    :label="label"
    :multiline="multiline"
    :autocapitalize="prose ? 'sentences' : 'off'"
    :autocorrect="prose ? 'on' : 'off'"
    :spellcheck="prose"
    autocomplete="off"
    @update:model-value="text = String($event)"
  />
</template>
