<script setup lang="ts">
import { ArchyButton } from "@kit";
import { computed } from "vue";
import { isLive } from "../gateway/state";
import type { Session } from "../gateway/types";
import { reopenings } from "../session/actions";
import { useAttempt } from "../ui/attempt";
import type { MenuItem } from "../ui/dialogs";
import ProblemLine from "../ui/ProblemLine.vue";
import type { LinkState } from "./link";

interface Notice {
  title: string;
  detail: string;
  actions: MenuItem[];
}

const props = defineProps<{
  session: Session;
  state: LinkState;
  message: string;
  connect: (takeover?: boolean) => unknown;
}>();
const { busy, problem, attempt } = useAttempt();
const connecting = (name: string, takeover = false) => [{ name, act: () => props.connect(takeover) }];

const notice = computed<Notice | undefined>(() => {
  const { session, state, message } = props;
  if (state === "connecting" || state === "attached") return undefined;
  if (state === "reconnecting") {
    return {
      title: "Reconnecting",
      detail: "Your work is still running. Keys that you press now are not sent.",
      actions: [],
    };
  }
  if (!isLive(session)) {
    return {
      title: "This session is over",
      detail: `${session.doing}.`,
      actions: reopenings(session, () => props.connect()),
    };
  }
  if (state === "failed")
    return { title: "The terminal could not open", detail: message, actions: connecting("Try again") };
  if (session.state === "detached") {
    return { title: "This session is running", detail: "No screen has it open.", actions: connecting("Resume") };
  }
  const detail = "You can watch it here. Taking it over disconnects the other screen.";
  if (state === "taken") return { title: "Taken over", detail, actions: connecting("Take it back", true) };
  return { title: "Open on another screen", detail, actions: connecting("Take over", true) };
});
</script>

<!-- It says why keys go nowhere, and follows the session, which may end or be reopened on another screen. -->
<template>
  <section v-if="notice" class="foot link-notice" role="status">
    <p>
      <strong>{{ notice.title }}</strong> {{ notice.detail }}
    </p>
    <ProblemLine :text="problem" />
    <div v-if="notice.actions.length > 0" class="buttons">
      <ArchyButton
        v-for="(action, i) in notice.actions"
        :key="action.name"
        :kind="i === 0 ? 'primary' : undefined"
        :disabled="busy"
        @click="attempt(async () => action.act())"
      >
        {{ action.name }}
      </ArchyButton>
    </div>
  </section>
</template>
