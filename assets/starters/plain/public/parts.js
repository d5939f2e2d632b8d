import { RequestError, stateWords } from "./kit/request.js";

/** @typedef {Node | string | false} Child */

/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== false));
  return element;
}

/** @type {(label: string, href: string, kind?: string) => HTMLElement} */
export const link = (label, href, kind = "") => el("a", { class: "archy-button", "data-kind": kind, href }, label);

/** @type {(label: string, onclick: () => void, kind?: string) => HTMLElement} */
export const button = (label, onclick, kind = "") => Object.assign(el("button", { class: "archy-button", "data-kind": kind, type: "button" }, label), { onclick });

/** @type {(title: string, action: Child, ...body: Child[]) => HTMLElement} */
export const card = (title, action, ...body) => el("section", { class: "archy-card archy-stack" }, el("div", { class: "archy-header" }, el("h2", {}, title), action), ...body);

/** @type {(state: string, text: string) => HTMLElement} */
export const alert = (state, text) => el("p", { class: "archy-alert", "data-state": state, role: state === "success" ? "status" : "alert" }, text);

/** @type {(state: keyof typeof stateWords, action?: Child, words?: string[]) => HTMLElement} */
export const placard = (state, action = false, [title, detail] = stateWords[state]) =>
  el("section", { class: "archy-state", "data-state": state, role: "status" }, el("h2", {}, title), el("p", {}, detail), action);

/** @type {(label: string, name: string, value: string, tag?: "input" | "textarea") => HTMLElement} */
export const field = (label, name, value, tag = "input") => el("label", { class: "archy-field" }, el("span", {}, label), Object.assign(el(tag, { name }), { value }));

/** @type {(label: string, name: string, checked: boolean) => HTMLElement} */
export const toggle = (label, name, checked) =>
  el("label", { class: "archy-toggle" }, el("span", {}, label), Object.assign(el("input", { type: "checkbox", role: "switch", name }), { checked }));

/**
 * A form that keeps what was typed when saving fails, and says why.
 * @param {Child[]} fields
 * @param {(values: Record<string, unknown>) => Promise<void>} save
 * @param {Child[]} otherButtons
 * @param {[label: string, kind: string]} submitFace
 */
export function form(fields, save, otherButtons = [], [label, kind] = ["Save", "primary"]) {
  const submit = el("button", { class: "archy-button", "data-kind": kind }, label);
  const buttons = el("div", { class: "archy-cluster" }, submit, ...otherButtons);
  const element = el("form", { class: "archy-stack" }, ...fields, buttons);
  element.onsubmit = async (event) => {
    event.preventDefault();
    const inputs = /** @type {HTMLInputElement[]} */ ([...element.querySelectorAll("[name]")]);
    for (const old of element.querySelectorAll("[data-state]")) old.remove();
    submit.disabled = true;
    try {
      await save(Object.fromEntries(inputs.map((input) => [input.name, input.type === "checkbox" ? input.checked : input.value])));
    } catch (thrown) {
      const { state, message, fields: problems } = RequestError.from(thrown);
      buttons.before(alert(state, message));
      for (const input of inputs) {
        input.ariaInvalid = String(input.name in problems);
        if (input.name in problems) input.after(el("small", { "data-state": "invalid" }, problems[input.name]));
      }
    }
    submit.disabled = false;
  };
  return element;
}
