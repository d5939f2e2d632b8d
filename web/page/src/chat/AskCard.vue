<script setup lang="ts">
import { ArchyButton } from "@kit";
import { computed, ref, useTemplateRef } from "vue";
import { RouterLink } from "vue-router";
import { isKind, post } from "../gateway/api";
import { refreshState, shortPath } from "../gateway/state";
import type { Ask, AskChoice } from "../gateway/types";
import CodeLines from "../text/CodeLines.vue";
import EditView from "../text/EditView.vue";
import { useArmed } from "../ui/armed";
import { useAttempt } from "../ui/attempt";
import { useKept } from "../ui/kept";
import LineIcon from "../ui/LineIcon.vue";
import ProblemLine from "../ui/ProblemLine.vue";
import TextField from "../ui/TextField.vue";
import { report } from "../ui/toast";
import { dotted } from "../ui/words";
import { useRestOf } from "./rest";

const props = defineProps<{
  /** A card is keyed by its request, so each of its buttons answers that request or nothing. */
  ask: Ask;
  /** It changes whenever the card may have moved. */
  arrangement?: unknown;
  /** The card stands apart from its session or run, and leads there. */
  linked?: boolean;
  /** It runs just before an answer is sent. */
  answering?: () => void;
}>();

const othersWanted = ref(false);
const armed = useArmed(() => `${props.arrangement} ${othersWanted.value}`);
const { busy, problem, attempt } = useAttempt();
const held = computed(() => busy.value || !armed.value);
const words = props.ask.secret ? ref("") : useKept(`answer ${props.ask.id}`);
const ticked = ref<AskChoice[]>([]);

const source = computed(() => (props.ask.run ? `/run/${props.ask.run}` : `/session/${props.ask.session}`));
const isMain = ({ id, lasting }: AskChoice) =>
  !lasting && props.ask.kind !== "question" && ["allow", "deny"].includes(id);
const choices = computed(() => props.ask.choices ?? []);
const main = computed(() => choices.value.filter(isMain).toSorted((a, b) => b.id.localeCompare(a.id)));
const others = computed(() => choices.value.filter((choice) => !isMain(choice)));

// A choice that lasts must not lie beside Allow, where a thumb could slip onto it.
const othersFolded = computed(() => main.value.length > 0 && others.value.length > 0 && !othersWanted.value);

const body = useTemplateRef("body");
const rest = useRestOf(body);

async function send(answer: { choices?: string[]; text?: string }) {
  props.answering?.();
  try {
    await post(`asks/${encodeURIComponent(props.ask.id)}/answer`, answer);
  } catch (thrown) {
    if (isKind(thrown, "Conflict", "NotFound")) report(thrown); // The card is about to go, with its own alert.
    throw thrown;
  }
  words.value = "";
  await refreshState();
}

function choose(choice: AskChoice) {
  if (!props.ask.several || isMain(choice)) return attempt(() => send({ choices: [choice.id] }));
  const rest = ticked.value.filter(({ id }) => id !== choice.id);
  ticked.value = isTicked(choice) ? rest : [...rest, choice];
}

const isTicked = (choice: AskChoice) => ticked.value.some(({ id }) => id === choice.id);
const composed = computed(() => words.value.trim() !== "" || ticked.value.length > 0);

/** An answer is choices or else text, so words take the ticked choices along. */
function sendComposed() {
  if (!words.value.trim()) return send({ choices: ticked.value.map(({ id }) => id) });
  return send({ text: [...ticked.value.map(({ label }) => label), words.value].join(", ") });
}
</script>

<template>
  <section class="archy-card ask urgent" :aria-label="ask.title">
    <header class="row">
      <div class="archy-grow">
        <h3>{{ ask.title }}</h3>
        <small class="one-line">{{ dotted(ask.agent, ask.name) }}</small>
      </div>
      <RouterLink v-if="linked" :to="source" class="archy-button" data-kind="quiet"
        >Open<LineIcon name="right"
      /></RouterLink>
      <slot />
    </header>

    <div ref="body" class="ask-body" tabindex="0">
      <template v-if="ask.edits?.length">
        <EditView v-for="edit in ask.edits" :key="edit.path" :edit="edit" :folder="ask.folder" unfolded />
      </template>
      <CodeLines v-else-if="ask.lines?.length" :lines="ask.lines" class="well padded" />
      <p v-else-if="ask.detail" class="lines bright">{{ ask.detail }}</p>
      <p v-if="ask.reason" class="lines">{{ ask.reason }}</p>
      <small v-if="ask.folder && ask.kind !== 'question'" class="anywhere">In {{ shortPath(ask.folder) }}</small>

      <ArchyButton v-if="othersFolded" kind="quiet" class="more-choices" @click="othersWanted = true">
        More choices<LineIcon name="down" />
      </ArchyButton>
      <div v-else-if="others.length > 0" class="menu outlined">
        <button
          v-for="choice in others"
          :key="choice.id"
          type="button"
          :disabled="held"
          :aria-pressed="ask.several ? isTicked(choice) : undefined"
          @click="choose(choice)"
        >
          <span>{{ isTicked(choice) ? "✓ " : "" }}{{ choice.label }}</span>
          <small v-if="choice.detail">{{ choice.detail }}</small>
        </button>
      </div>
      <form v-if="ask.takes_text || ask.several" class="row end" @submit.prevent="attempt(sendComposed)">
        <div v-if="ask.takes_text" class="archy-grow">
          <TextField
            v-model="words"
            label="Your own answer"
            :prose="!ask.secret"
            :type="ask.secret ? 'password' : 'text'"
          />
        </div>
        <ArchyButton submit :kind="main.length > 0 ? undefined : 'primary'" :disabled="held || !composed"
          >Answer</ArchyButton
        >
      </form>
    </div>

    <small v-if="rest" class="rest">{{ rest }}</small>
    <ProblemLine :text="problem" />
    <div v-if="main.length > 0" class="buttons">
      <ArchyButton
        v-for="choice in main"
        :key="choice.id"
        :kind="choice.id === 'allow' ? 'primary' : undefined"
        :disabled="held"
        @click="choose(choice)"
      >
        {{ choice.label }}
      </ArchyButton>
    </div>
    <ArchyButton v-else-if="ask.kind === 'terminal' && ask.session" kind="primary" :href="`#${source}/terminal`">
      Open the terminal
    </ArchyButton>
  </section>
</template>
