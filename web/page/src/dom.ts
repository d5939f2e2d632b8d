export type Child = Node | string | false | null | undefined;

/** A screen. Its signal ends when it is left. */
export type View = (signal: AbortSignal) => HTMLElement;

/** Makes an element. Strings become text, never markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Record<string, string> = {}, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((child): child is Node | string => !!child));
  return parent;
}

export function button(label: Child, onclick: () => unknown, kind = ""): HTMLButtonElement {
  return Object.assign(el("button", { class: "archy-button", "data-kind": kind, type: "button" }, label), { onclick });
}

const icons = {
  back: "M15 6L9 12L15 18", more: "M5 12h.01M12 12h.01M19 12h.01", close: "M6 6L18 18M18 6L6 18", up: "M6 15L12 9L18 15", down: "M6 9L12 15L18 9",
  search: "M17 10.5A6.5 6.5 0 1 1 4 10.5A6.5 6.5 0 1 1 17 10.5M15.5 15.5L20.5 20.5", copy: "M9 9H20V20H9ZM5 15H4V4H15V5", paste: "M9 3H15V7H9ZM9 5H5V21H19V5H15",
  smaller: "M3 19L7.5 8L12 19M4.6 15.5H10.4M16 9H21", larger: "M2.5 19L8 5L13.5 19M4.4 14.5H11.6M16 8H22M19 5V11", fullscreen: "M4 9V4H9M15 4H20V9M20 15V20H15M9 20H4V15",
};
export type Icon = keyof typeof icons;

export function iconButton(name: string, icon: Icon, onclick: () => unknown): HTMLButtonElement {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon ${icon}`);
  path.setAttribute("d", icons[icon]);
  return Object.assign(button(fill(svg, path), onclick, "quiet"), { ariaLabel: name, title: name });
}

export const badge = (words: string, tone = "") => el("span", { class: "archy-badge", "data-tone": tone }, words);

export const card = (title: string, action: Child, ...body: Child[]) =>
  el("section", { class: "archy-card archy-stack" }, el("div", { class: "archy-header" }, el("h2", {}, title), action), ...body);

export const placard = (state: string, title: string, detail: string, ...actions: Child[]) =>
  el("section", { class: "archy-state", "data-state": state, role: "status" }, el("h2", {}, title), el("p", {}, detail), ...actions);

export const field = (label: string, input: HTMLElement) => el("label", { class: "archy-field" }, el("span", {}, label), input);

export const textInput = (value = "", type = "text") =>
  Object.assign(el("input", { type, autocapitalize: "off", autocomplete: "off", autocorrect: "off", spellcheck: "false" }), { value });

/** Makes a hidden alert. Calling it with nothing hides it again. */
export function alertLine(): [HTMLElement, (problem?: unknown) => void] {
  const line = el("p", { class: "archy-alert", "data-state": "error", role: "alert", hidden: "" });
  return [line, (problem) => {
    const words = problem instanceof Error ? problem.message : String(problem ?? "");
    if (line.textContent !== words) line.textContent = words;
    line.hidden = !words;
  }];
}

/** A form that stays, with what was typed, until send has worked. */
export function form(body: Child[], verb: string, send: () => Promise<unknown>, kind = "primary", beside?: Child): HTMLFormElement {
  const [problem, report] = alertLine();
  const submit = el("button", { class: "archy-button", "data-kind": kind }, verb);
  const element = el("form", { class: "archy-stack" }, ...body, problem, el("div", { class: "archy-cluster" }, beside, submit));
  element.onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    await send().then(() => report(), report);
    submit.disabled = false;
  };
  return element;
}

export function showDialog(title: string, content: (close: () => void) => Child[]): void {
  const dialog = el("dialog", { class: "archy-dialog", "aria-label": title });
  const close = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  document.body.append(fill(dialog, el("div", { class: "archy-stack" }, el("h2", {}, title), ...content(close))));
  dialog.showModal();
}

export function ask(title: string, body: Child[], verb: string, send: () => Promise<unknown>, kind = "primary"): void {
  showDialog(title, (close) => [form(body, verb, () => send().then(close), kind, button("Cancel", close))]);
}

export type MenuItem = [name: string, act: () => unknown, kind?: string];

export function showMenu(title: string, items: MenuItem[]): void {
  showDialog(title, (close) => [el("div", { class: "menu" }, ...items.map(([name, act, kind]) => button(name, () => (close(), act()), kind)), button("Close", close, "quiet"))]);
}

export function say(words: unknown): void {
  const toast = el("p", { class: "toast", role: "status" }, words instanceof Error ? words.message : String(words));
  document.querySelector(".toast")?.remove();
  document.querySelector("main")?.append(toast);
  setTimeout(() => toast.remove(), 5000);
}

/** A part is redrawn only when its data has changed, so that focus and scroll stay where they are. */
export function part<Data>(draw: (data: Data) => Child[], meanwhile?: Child): { view: HTMLElement; show: (data: Data) => void } {
  const view = Object.assign(el("div", { class: "archy-stack" }, meanwhile), { hidden: !meanwhile });
  let drawn = "";
  function show(data: Data) {
    if (drawn === (drawn = JSON.stringify(data))) return;
    const focused = view.contains(document.activeElement) && document.activeElement?.id;
    fill(view, ...draw(data)).hidden = !view.firstChild;
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
  return { view, show };
}

/** Repeats work while the page can be seen, and at once when it comes back. */
export function poll(signal: AbortSignal, pause: number, work: () => Promise<unknown>): () => void {
  let timer: number | undefined;
  async function now() {
    clearTimeout(timer);
    if (!document.hidden && !signal.aborted) await work();
    clearTimeout(timer);
    if (!signal.aborted) timer = window.setTimeout(now, pause);
  }
  document.addEventListener("visibilitychange", now, { signal });
  void now();
  return now;
}
