<script setup lang="ts">
import { ArchyButton } from "@kit";
import { computed, nextTick, onMounted, ref, useTemplateRef, watch } from "vue";
import { changes } from "../gateway/api";
import { coalesced } from "../gateway/load";
import type { Pane, Session } from "../gateway/types";
import { offerLink } from "../text/links";
import { confirm, dialogs } from "../ui/dialogs";
import { listen, repeat } from "../ui/lifetime";
import { copy, report, say } from "../ui/toast";
import { paste, pasteClipboard } from "./clipboard";
import { useConnection } from "./connection";
import HistoryView from "./HistoryView.vue";
import { Keyboard, modifiedEnter, type Key } from "./keys";
import KeyStrip from "./KeyStrip.vue";
import LinkNotice from "./LinkNotice.vue";
import { usePanes } from "./panes";
import { stepFont } from "./preferences";
import { addressAt, cellAt, useScreen } from "./screen";
import { followScrolling } from "./scrolling";

const props = defineProps<{ session: Session }>();
const area = useTemplateRef("area");
const history = useTemplateRef("history");
const historyOpen = ref(false);
const programTitle = ref("");

const { terminal, open } = useScreen();
const keyboard = new Keyboard(terminal);
const { link, state, message, status, watching, outdated } = useConnection(() => props.session, terminal);
const attached = computed(() => state.value === "attached");
const panes = usePanes(props.session.id, (bytes) => link.send(bytes));
const type = (text: string) => panes.type(new TextEncoder().encode(text));
const changePanes = (action: string) => panes.change(action).catch(report);

// The link says it, if the node is away.
const readPanes = coalesced(async () => void (attached.value && (await panes.read().catch(() => {}))));
listen(changes, "change", readPanes);
repeat(4000, () => document.hidden || readPanes());

watch(state, () => {
  keyboard.release(); // The next key may go to another program.
  void readPanes();
  // A screen that is only watched must not call up the software keyboard.
  terminal.textarea?.setAttribute("inputmode", watching.value ? "none" : "text");
  if (attached.value && !historyOpen.value && dialogs.length === 0) terminal.focus();
});

terminal.onData((typed) => type(keyboard.modify(typed)));
terminal.onBinary((bytes) => panes.type(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
terminal.onTitleChange((title) => (programTitle.value = title.slice(0, 100)));

async function openHistory() {
  historyOpen.value = true;
  await nextTick();
  return history.value;
}

async function search() {
  (await openHistory())?.search();
}

/** Whatever is sent to the program is seen to arrive. */
function goLive() {
  if (!historyOpen.value) return;
  historyOpen.value = false;
  if (attached.value) terminal.focus();
}

function press(key: Key) {
  goLive();
  keyboard.press(key);
}

function pasteFromClipboard() {
  goLive();
  keyboard.finishWord();
  return pasteClipboard(terminal);
}

const selection = () => String(getSelection()) || terminal.getSelection();

function copyOrSelect(text: string) {
  if (text) return copy(text);
  say("Select some text here, and copy it.");
  return openHistory();
}

const shortcuts: Record<string, () => unknown> = {
  F: search,
  V: pasteFromClipboard,
  C: () => copyOrSelect(selection()),
};

function shortcutFor(event: KeyboardEvent) {
  const enter = modifiedEnter(event);
  if (enter) return () => terminal.input(enter);
  // The terminal takes Tab, so F6 is the way out of it.
  if (event.key === "F6") return () => document.querySelector<HTMLElement>(".page-tools > :last-child")?.focus();
  return event.ctrlKey && event.shiftKey ? shortcuts[event.key.toUpperCase()] : undefined;
}

terminal.attachCustomKeyEventHandler((event) => {
  const shortcut = shortcutFor(event);
  if (!shortcut) return true;
  event.preventDefault();
  if (event.type === "keydown") shortcut();
  return false;
});

function tapped(event: MouseEvent) {
  if (!terminal.element || terminal.hasSelection() || dialogs.length > 0) return;
  const cell = cellAt(terminal, event);
  function followAddress(pane?: Pane) {
    const address = addressAt(terminal, cell, pane);
    if (address) offerLink(address);
    return !!address;
  }
  if (!attached.value) return followAddress();
  terminal.focus();
  panes.tap(cell, followAddress).catch(report);
}

/** The pane is chosen before the question, so that the answer cannot apply to another. */
async function askClosePane() {
  const pane = (await panes.read()).find(({ active }) => active);
  confirm({
    title: "Close this pane?",
    text: "Whatever runs in the pane that has the cursor will end. The others keep running.",
    verb: "Close pane",
    destructive: true,
    send: () => panes.change("close", pane?.id),
  });
}

function menu() {
  const selected = selection(); // Opening the menu clears it.
  const split = panes.panes.value.length > 1 || !!panes.active.value?.zoomed;
  return [
    { name: "Copy", act: () => copyOrSelect(selected) },
    attached.value && { name: "Paste", act: pasteFromClipboard },
    { name: "Smaller text", act: () => stepFont(-1) },
    { name: "Larger text", act: () => stepFont(1) },
    attached.value && { name: "Split right", act: () => changePanes("split-right") },
    attached.value && { name: "Split down", act: () => changePanes("split-down") },
    attached.value && split && { name: "Next pane", act: () => changePanes("next") },
    attached.value &&
      split &&
      !panes.active.value?.zoomed && { name: "Zoom this pane", act: () => changePanes("zoom") },
    attached.value && split && { name: "Close pane…", destructive: true, act: askClosePane },
    document.fullscreenEnabled && { name: "Fullscreen", act: toggleFullscreen },
  ];
}

function toggleFullscreen() {
  return document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
}

onMounted(async () => {
  if (!(await open(area.value!))) return;
  keyboard.followComposition();
  followScrolling(area.value!, terminal, {
    scrollsByArrows: async () =>
      attached.value && (await panes.read()).some((pane) => pane.active && pane.scrolls_by_arrows),
    agentHasKeys: () => panes.active.value?.agent ?? false,
    send: type,
    intoHistory: async (pixels) => (await openHistory())?.scroll(pixels),
  });
  await link.connect();
});

defineExpose({ status, programTitle, search, menu });
</script>

<template>
  <div v-if="attached && panes.active.value?.zoomed" class="bar zoomed" @mousedown.prevent>
    <small class="archy-grow">This pane is zoomed</small>
    <ArchyButton kind="quiet" @click="changePanes('next')">Next pane</ArchyButton>
    <ArchyButton kind="quiet" @click="changePanes('zoom')">Show all</ArchyButton>
  </div>
  <div class="stage console">
    <div
      ref="area"
      class="screen"
      @click="tapped"
      @paste.capture.prevent.stop="paste(terminal, $event.clipboardData?.getData('text/plain') ?? '')"
    />
    <HistoryView v-if="historyOpen" ref="history" :session="session.id" :outdated="outdated" @close="goLive" />
  </div>
  <LinkNotice :session="session" :state="state" :message="message" :connect="(takeover) => link.connect(takeover)" />
  <KeyStrip v-if="attached || state === 'connecting'" :held="keyboard.held.value" @press="press" />
</template>
