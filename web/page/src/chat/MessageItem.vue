<script setup lang="ts">
import { ref } from "vue";
import type { Message } from "../gateway/types";
import CodeLines from "../text/CodeLines.vue";
import EditView from "../text/EditView.vue";
import TextBlocks from "../text/TextBlocks.vue";
import { copy } from "../ui/toast";
import { baseName } from "../ui/words";

defineProps<{ message: Message; folder?: string }>();
const open = ref(false);
</script>

<template>
  <article v-if="message.role === 'user'" class="message own" aria-label="You">
    <TextBlocks :blocks="message.blocks" />
    <small v-for="file in message.files" :key="file" class="anywhere">Attached: {{ baseName(file) }}</small>
    <small v-if="message.status">{{ message.status }}</small>
  </article>

  <details
    v-else-if="message.kind === 'command' || message.kind === 'tool'"
    class="well step"
    @toggle="open = ($event.target as HTMLDetailsElement).open"
  >
    <summary>
      <CodeLines :lines="message.blocks?.flatMap((block) => block.lines ?? []) ?? []" class="archy-grow" />
      <small :data-state="message.state">{{ message.status }}</small>
    </summary>
    <pre v-if="open" class="output">{{ message.output || "It printed nothing." }}</pre>
  </details>

  <div v-else-if="message.kind === 'edit'" class="message">
    <EditView v-for="edit in message.edits" :key="edit.path" :edit="edit" :folder="folder" />
    <small v-if="message.state !== 'done' && message.status" :data-state="message.state">{{ message.status }}</small>
  </div>

  <TextBlocks v-else-if="message.kind === 'notice'" :blocks="message.blocks" class="notice" />

  <article v-else class="message" :class="{ 'well padded': message.kind === 'plan' }">
    <small v-if="message.kind === 'plan'">Plan</small>
    <TextBlocks :blocks="message.blocks" />
    <button
      v-if="message.kind === 'text' && !message.state"
      type="button"
      class="copy-reply"
      @click="copy(message.text)"
    >
      Copy reply
    </button>
  </article>
</template>
