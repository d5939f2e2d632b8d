import type { Terminal } from "@xterm/xterm";
import { computed, ref, watch } from "vue";
import { useLoad } from "../gateway/load";
import { isLive, refreshState } from "../gateway/state";
import type { Session } from "../gateway/types";
import { Link, type LinkState } from "./link";

/** It drops whatever the last connection left half said, and clears the screen. */
const reset = "\x18\x1bc";
const hideCursor = "\x1b[?25l";

const statusWords: Partial<Record<LinkState, string>> = {
  connecting: "Connecting",
  attached: "Connected",
  reconnecting: "Reconnecting",
};

/** Draws a session on a terminal: attached if it is free, and otherwise read-only. */
export function useConnection(session: () => Session, terminal: Terminal) {
  const state = ref<LinkState>("connecting");
  const message = ref("");
  let changes = 0;
  let outputSeen = true;

  async function changed(next: LinkState, why = "") {
    const change = ++changes;
    if (next === "attached") terminal.write(reset);
    // What is said of an ending depends on how the session now stands.
    if (!statusWords[next]) await refreshState();
    if (change !== changes) return;
    state.value = next;
    message.value = why;
  }

  const link = new Link(session().id, {
    size: () => ({ cols: terminal.cols, rows: terminal.rows }),
    write(bytes, drawn) {
      outputSeen = false;
      terminal.write(bytes, drawn);
    },
    changed,
  });

  const watching = computed(() => !statusWords[state.value]);
  const hasScreen = () => isLive(session()) || session().has_last_screen;
  const screen = useLoad<string>(
    () => (watching.value && hasScreen() ? `sessions/${session().id}/screen` : undefined),
    {
      every: 1000,
    },
  );

  function drawScreen() {
    outputSeen = false;
    if (watching.value && screen.data !== undefined) terminal.write(reset + hideCursor + screen.data);
  }
  watch(() => screen.data, drawScreen);
  terminal.onResize(() => {
    link.resize();
    drawScreen();
  });

  const status = computed(() => statusWords[state.value] ?? (isLive(session()) ? "Read-only" : session().badge.text));

  /** Says whether there has been output since it was last called. */
  function outdated(): boolean {
    const seen = outputSeen;
    outputSeen = true;
    return !seen;
  }

  return { link, state, message, status, watching, outdated };
}
