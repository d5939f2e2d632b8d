import { api, type Pane, type Session, type State } from "./api";
import { ask, badge, button, el, field, fill, iconButton, placard, poll, say, showMenu, type Icon, type MenuItem, type View } from "./dom";
import { History } from "./history";
import { KeyStrip, modifiedEnter } from "./keys";
import { Link, type LinkState } from "./link";
import { Screen } from "./screen";
import { followScrolling } from "./scrolling";
import { reopen, sessionItems } from "./sessions";

const stateWords: Record<LinkState, [words: string, tone: string]> = {
  connecting: ["Connecting", ""], attached: ["Connected", "success"], reconnecting: ["Reconnecting", "warning"], elsewhere: ["Open elsewhere", "info"],
  taken: ["Open elsewhere", "info"], over: ["Ended", ""], detached: ["Detached", "info"], failed: ["Failed", "error"],
};

function notice(state: LinkState, message: string, link: Link, id: string, session?: Session): Node | undefined {
  const takeOver = (label: string) => button(label, () => link.connect(true), "primary");
  switch (state) {
    case "reconnecting":
      return placard("loading", "Reconnecting", "Your work is still running. Keys that you press now are not sent.");
    case "elsewhere":
      return placard("denied", "Open on another screen", "One screen has control of a session at a time. Taking it over disconnects the other.", takeOver("Take over"));
    case "taken":
      return placard("denied", "Taken over", "Another screen has taken this session. It is still running there.", takeOver("Take it back"));
    case "over": {
      const status = session?.exit_code ? ` with status ${session.exit_code}` : "";
      const why = session?.state === "interrupted" ? "A restart stopped it, and nothing is run again." : `It ended${status}. Its files are kept.`;
      const again = (label: string, conversation: boolean, kind: string) => button(label, () => reopen(id, conversation).then(() => link.connect(), say), kind);
      return placard("empty", "This session is over", why,
        session?.resumable && again("Resume the conversation", true, "primary"), again("New shell here", false, session?.resumable ? "" : "primary"));
    }
    case "detached":
    case "failed":
      return placard(state === "failed" ? "error" : "empty", stateWords[state][0], message || "The session is still running.", button("Connect again", () => link.connect(), "primary"));
  }
}

function tools(screen: Screen, history: History): [name: string, icon: Icon, act: () => unknown][] {
  const browse = (searching: boolean) => history.open(screen.terminal.options.fontSize ?? 13, searching);
  function copy() {
    const text = String(getSelection()) || screen.terminal.getSelection();
    if (text) return navigator.clipboard.writeText(text).then(() => say("Copied."), say);
    say("Select some text here, and copy it.");
    return browse(false);
  }
  function askForPaste() {
    const area = el("textarea", { rows: "3" });
    ask("Paste", [field("This browser keeps its clipboard to itself. Paste the text here.", area)], "Send", async () => screen.paste(area.value));
  }
  const fullscreen = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.()?.catch(say) ?? say("This browser has no fullscreen."));
  return [
    ["Search", "search", () => browse(true)], ["Paste", "paste", () => navigator.clipboard.readText().then((text) => screen.paste(text), askForPaste)], ["Copy", "copy", copy],
    ["Smaller text", "smaller", () => screen.stepFont(-1)], ["Larger text", "larger", () => screen.stepFont(1)], ["Fullscreen", "fullscreen", fullscreen],
  ];
}

/** Keeps the view above the software keyboard, where that only covers the page. */
function followViewport(view: HTMLElement, signal: AbortSignal) {
  const place = () => visualViewport?.scale === 1 && Object.assign(view.style, { top: `${visualViewport.offsetTop}px`, height: `${visualViewport.height}px` });
  for (const event of ["resize", "scroll"]) visualViewport?.addEventListener(event, place, { signal });
}

export const terminalView = (id: string): View => (signal) => {
  const screen = new Screen();
  const { terminal } = screen;
  const [area, cover, status] = [el("div", { class: "screen" }), el("div", { class: "cover", hidden: "" }), el("span", { role: "status" })];
  const [name, place] = [el("h1", {}, "Terminal"), el("small")];
  const waiting = el("a", { class: "archy-button", "data-kind": "primary", href: "#/", hidden: "" });
  const strip = new KeyStrip(terminal);
  const history = new History(id, () => terminal.focus());
  let session: Session | undefined;
  let shown: [LinkState, string] = ["connecting", ""];

  const showState = () => {
    fill(status, badge(...stateWords[shown[0]])).dataset.state = shown[0];
    fill(cover, notice(...shown, link, id, session)).hidden = !cover.firstChild;
  };
  const link: Link = new Link(id, {
    size: () => ({ cols: terminal.cols, rows: terminal.rows }),
    write: (bytes, drawn) => terminal.write(bytes, drawn),
    changed(state, message = "") {
      if (state === shown[0] && status.firstChild) return;
      shown = [state, message];
      strip.release(); // The next key may go to another program.
      showState();
      if (state === "over") refresh();
      if (state !== "attached") return;
      terminal.write("\x18\x1bc"); // Whatever the last connection left half said is dropped, and tmux draws afresh.
      if (history.view.hidden && !document.querySelector("dialog")) terminal.focus();
    },
  }, signal);

  const refresh = poll(signal, 4000, () => api<State>("state").then(({ sessions, runs }) => {
    session = sessions.find((other) => other.id === id);
    name.textContent = session?.name ?? "Terminal";
    place.textContent = session?.place ?? "";
    const count = runs.length + sessions.filter((other) => other.needs_you && other !== session).length;
    Object.assign(waiting, { textContent: String(count), ariaLabel: `${count} ${count === 1 ? "needs" : "need"} you`, hidden: count === 0 });
    // A notice that is replaced under a finger loses the tap.
    if (shown[0] === "over" && !notice(...shown, link, id, session)?.isEqualNode(cover.firstChild)) showState();
  }, () => {})); // The link says it, if the node is away.

  terminal.onData((typed) => link.send(new TextEncoder().encode(strip.modify(typed))));
  terminal.onBinary((bytes) => link.send(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))));
  terminal.onResize(() => link.resize());
  terminal.onTitleChange((title) => (document.title = [session?.name, title.slice(0, 100), "Archipelago Terminal"].filter(Boolean).join(" · ")));
  const actions = tools(screen, history);
  const more = iconButton("More", "more", () => showMenu(name.textContent, [
    ...actions.filter((_, i) => !toolButtons[i].checkVisibility()).map(([label, , act]): MenuItem => [label, act]),
    [`Screen reader mode: ${screen.readable ? "on" : "off"}`, () => say(`Screen reader mode is ${(screen.readable = !screen.readable) ? "on" : "off"}.`)],
    ...(session ? sessionItems(session, refresh) : []),
  ]));
  const toolButtons = actions.map(([label, icon, act]) => Object.assign(iconButton(label, icon, act), { onpointerdown: (event: Event) => event.preventDefault() }));
  // The terminal takes Tab, so F6 is the way out of it.
  terminal.attachCustomKeyEventHandler((event) => {
    const enter = modifiedEnter(event);
    if (enter) {
      event.preventDefault();
      if (event.type === "keydown") terminal.input(enter);
      return false;
    }
    const shortcut = event.key === "F6" ? () => more.focus() : event.ctrlKey && event.shiftKey && actions[["F", "V", "C"].indexOf(event.key.toUpperCase())]?.[2];
    if (shortcut) event.preventDefault();
    if (shortcut && event.type === "keydown") shortcut();
    return !shortcut;
  });
  area.addEventListener("paste", (event) => {
    event.preventDefault();
    event.stopPropagation();
    screen.paste(event.clipboardData?.getData("text/plain") ?? "");
  }, { capture: true });
  followScrolling(area, terminal, {
    scrollsByArrows: async () => (await api<Pane[]>(`sessions/${id}/panes`)).some((pane) => pane.active && pane.scrolls_by_arrows),
    send: (keys) => link.send(new TextEncoder().encode(keys)),
    intoHistory: (pixels) => history.open(terminal.options.fontSize ?? 13, false).then(() => history.scroll(pixels)),
  });

  const bar = el("header", { class: "bar" }, iconButton("All sessions; this one keeps running", "back", () => (location.hash = "#/")),
    el("div", { class: "title" }, name, place), status, waiting, el("div", { class: "tools" }, ...toolButtons), more);
  const view = el("main", { class: "console" }, bar, el("div", { class: "stage" }, area, history.view, cover), strip.view);
  followViewport(view, signal);
  screen.open(area, signal).then(() => link.connect(), () => {}); // It fails only if the view has been left.
  return view;
};
