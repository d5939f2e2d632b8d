<script setup lang="ts">
import { ArchyToggle } from "@kit";
import { reactive, ref } from "vue";
import type { Review } from "../gateway/types";
import FormDialog from "../ui/FormDialog.vue";
import TextField from "../ui/TextField.vue";
import { nonEmptyLines } from "../ui/words";
import { act } from "./actions";

const props = defineProps<{ run: Review }>();
const { policy } = props.run;
const choices = reactive(
  props.run.phases
    .filter(({ phase }) => phase !== "land")
    .map(({ phase, title }) => ({ phase, title, on: policy.phases?.includes(phase) ?? false })),
);
const shownConditions = policy.conditions?.join("\n") ?? "";
const conditions = ref(shownConditions);

function save() {
  const phases = choices.filter(({ on }) => on).map(({ phase }) => phase);
  // A condition from the command line may have several lines, and turning the policy off ends them all.
  const untouched = phases.length > 0 ? policy.conditions : [];
  const wanted = conditions.value === shownConditions ? untouched : nonEmptyLines(conditions.value);
  return act(props.run, { action: "policy", phases, conditions: wanted });
}
</script>

<template>
  <FormDialog title="Automatic approval" verb="Save" :send="save">
    <p>For this run alone, when every check passes. A failed or unknown check still waits for you.</p>
    <div>
      <ArchyToggle
        v-for="choice in choices"
        :key="choice.phase"
        v-model="choice.on"
        :label="`Approve ${choice.title}`"
      />
    </div>
    <TextField v-model="conditions" label="Your own commands that must pass too, one to a line" multiline rows="2" />
  </FormDialog>
</template>
