<script setup lang="ts">
import { ArchyToggle } from "@kit";
import { ref } from "vue";
import { post } from "../gateway/api";
import type { Review } from "../gateway/types";
import FormDialog from "../ui/FormDialog.vue";
import { useKept } from "../ui/kept";
import TextField from "../ui/TextField.vue";
import { count } from "../ui/words";

/** The run is as it was when the dialog opened, so the decision cannot apply to a newer checkpoint. */
const props = defineProps<{ run: Review; ruling: "changes_requested" | "rejected"; comments: number }>();
const reason = useKept(`refusal ${props.run.id}`);
const toBuild = ref(props.run.past_build && props.comments > 0);

async function send() {
  const path = `runs/${props.run.id}`;
  const digest = props.run.checkpoint?.digest;
  const backTo = toBuild.value ? "build" : "";
  if (props.comments > 0)
    await post(`${path}/comments/send`, { checkpoint: digest, text: reason.value, back_to: backTo });
  else await post(`${path}/decision`, { digest, ruling: props.ruling, reason: reason.value, back_to: backTo });
  reason.value = "";
}
</script>

<template>
  <FormDialog :title="ruling === 'rejected' ? 'Reject this work' : 'Request changes'" verb="Send" :send="send">
    <p v-if="comments > 0">The agent gets {{ count(comments, "comment") }}, and anything that you add here.</p>
    <p v-else>The agent reads this, and does the work again.</p>
    <TextField v-model="reason" label="Your reason" multiline prose />
    <div v-if="run.past_build">
      <ArchyToggle v-model="toBuild" label="Go back to Build" />
      <small>Only Build changes the code. You then approve the later steps again.</small>
    </div>
  </FormDialog>
</template>
