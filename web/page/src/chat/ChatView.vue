<script setup lang="ts">
import { ArchyButton } from "@kit";
import { computed, nextTick, ref, useTemplateRef } from "vue";
import { post } from "../gateway/api";
import { state } from "../gateway/state";
import type { Session } from "../gateway/types";
import { askHandoff, reopenings } from "../session/actions";
import type { SessionView } from "../session/view";
import IconButton from "../ui/IconButton.vue";
import LineIcon from "../ui/LineIcon.vue";
import { report } from "../ui/toast";
import AskCard from "./AskCard.vue";
import { useConversation } from "./conversation";
import MessageList from "./MessageList.vue";
import PromptComposer from "./PromptComposer.vue";

const props = defineProps<{ session: Session }>();
const list = useTemplateRef("list");
const searchField = useTemplateRef("searchField");

/** It is undefined while the owner is not searching. */
const search = ref<string>();
const conversation = useConversation(`sessions/${props.session.id}`, () => search.value ?? "");
const chat = computed(() => conversation.newest.data);

const ask = computed(() => state.value?.asks?.find(({ session }) => session === props.session.id));
/** The request that the owner has put aside, to read or to write. */
const folded = ref("");
const writing = ref(false);
const cardShown = computed(() => ask.value && ask.value.id !== folded.value && !writing.value);

function unfold() {
  folded.value = "";
  writing.value = false;
}

const consent = (yes: boolean) => post("consent", { question: chat.value?.question?.value, yes }).catch(report);
const resume = () => Promise.resolve(reopenings(props.session)[0].act()).catch(report);

defineExpose<SessionView>({
  async search() {
    search.value ??= "";
    await nextTick();
    searchField.value?.focus();
  },
});
</script>

<template>
  <div v-if="search !== undefined" class="bar">
    <input
      ref="searchField"
      v-model="search"
      class="archy-input"
      type="search"
      placeholder="Search the conversation"
      aria-label="Search the conversation"
      @keydown.esc="search = undefined"
    />
    <IconButton label="Close search" icon="close" @click="search = undefined" />
  </div>

  <MessageList ref="list" :conversation="conversation" :folder="session.workspace">
    <p v-if="conversation.messages.value.length === 0 && !chat?.working" class="notice">
      {{ search ? "No message has these words." : "Nothing has been said yet." }}
    </p>
    <template v-if="chat && !ask">
      <p v-if="chat.working" class="working" role="status"><LineIcon name="spark" />{{ chat.agent }} is working…</p>
      <div v-if="session.agent?.at_limit" class="well padded archy-stack">
        <p>{{ session.doing }}</p>
        <div class="buttons"><ArchyButton kind="primary" @click="askHandoff(session)">Hand off…</ArchyButton></div>
      </div>
      <div v-if="chat.closed" class="well padded archy-stack">
        <p>{{ chat.closed }}</p>
        <div class="buttons">
          <ArchyButton @click="$router.replace(`/session/${session.id}/terminal`)">Open the terminal</ArchyButton>
          <ArchyButton v-if="session.resumable" kind="primary" @click="resume">Resume</ArchyButton>
        </div>
      </div>
    </template>
    <div v-if="chat?.question" class="well padded archy-stack">
      <p>
        <strong>{{ chat.question.title }}?</strong> {{ chat.question.detail }}
      </p>
      <div class="buttons">
        <ArchyButton @click="consent(false)">No</ArchyButton>
        <ArchyButton kind="primary" @click="consent(true)">Yes</ArchyButton>
      </div>
    </div>
  </MessageList>

  <div v-if="ask && cardShown" class="docked">
    <AskCard :key="ask.id" :ask="ask"><ArchyButton kind="quiet" @click="folded = ask.id">Later</ArchyButton></AskCard>
  </div>
  <div v-show="!cardShown && search === undefined" class="foot">
    <ArchyButton v-if="ask" kind="primary" @click="unfold"><LineIcon name="alert" />Show the request</ArchyButton>
    <PromptComposer
      :session="session"
      :working="chat?.working"
      :closed="!!chat?.closed"
      @writing="writing = $event"
      @sent="list?.toEnd()"
    />
  </div>
</template>
