<script setup lang="ts">
import { ArchyButton } from "@kit";
import { useAttempt } from "./attempt";
import ProblemLine from "./ProblemLine.vue";
import SheetDialog from "./SheetDialog.vue";

const props = defineProps<{
  title: string;
  verb: string;
  send: () => Promise<unknown>;
  destructive?: boolean;
  incomplete?: boolean;
}>();
const emit = defineEmits<{ close: [] }>();
const { busy, problem, attempt } = useAttempt();

async function submit() {
  if (props.incomplete) return;
  if (await attempt(props.send)) emit("close");
}
</script>

<!-- It stays, with what was typed, until send has worked. -->
<template>
  <SheetDialog :title="title" @close="$emit('close')">
    <form class="archy-stack" @submit.prevent="submit" @keydown.ctrl.enter.prevent="submit">
      <slot />
      <div class="sheet-foot">
        <slot name="status" />
        <ProblemLine :text="problem" />
        <div class="buttons">
          <ArchyButton @click="$emit('close')">Cancel</ArchyButton>
          <ArchyButton submit :kind="destructive ? 'destructive' : 'primary'" :disabled="busy || incomplete">
            {{ verb }}
          </ArchyButton>
        </div>
      </div>
    </form>
  </SheetDialog>
</template>
