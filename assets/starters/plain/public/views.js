import { button, card, el, field, form, link, placard, toggle } from "./parts.js";

/** @import { Data, Item } from "../server/store.js" */
/** @typedef {(method: string, url: string, body: unknown, done: string) => Promise<void>} Change */

/** @param {Data} data */
export function listView({ items, settings }) {
  const shown = items.filter((item) => settings.showDone || !item.done);
  const add = link("Add an item", "#/new", "primary");
  if (shown.length === 0) return placard("empty", add, items.length > 0 ? ["All done", "Finished items are hidden. Settings can show them."] : undefined);
  return card(settings.heading, add, el("ul", { class: "archy-list" }, ...shown.map(row)));
}

/** @param {Item} item */
function row({ id, title, notes, done }) {
  const words = el("span", { class: "archy-grow" }, el("strong", {}, title), el("small", {}, notes));
  const badge = el("span", { class: "archy-badge", "data-tone": done ? "success" : "info" }, done ? "Done" : "Open");
  return el("li", {}, el("a", { class: "archy-row", href: `#/items/${id}` }, words, badge));
}

/**
 * @param {Item | undefined} item Undefined for a new one.
 * @param {Change} change
 */
export function itemView(item, change) {
  const fields = [field("Title", "title", item?.title ?? ""), field("Notes", "notes", item?.notes ?? "", "textarea"), toggle("Done", "done", item?.done ?? false)];
  const cancel = link("Cancel", "#/");
  if (!item) return card("New item", false, form(fields, (values) => change("POST", "api/items", values, "Added."), [cancel]));

  const url = `api/items/${item.id}`;
  const keep = Object.assign(button("Keep it", () => question.close()), { autofocus: true });
  const confirmation = form([el("p", {}, "This cannot be undone.")], () => change("DELETE", url, {}, "Deleted."), [keep], ["Delete", "destructive"]);
  const question = el("dialog", { class: "archy-dialog", "aria-label": "Delete" }, el("div", { class: "archy-stack" }, el("h2", {}, "Delete this item?"), confirmation));
  const ask = button("Delete…", () => question.showModal(), "destructive");
  return card(item.title, false, form(fields, (values) => change("PUT", url, values, "Saved."), [cancel, ask]), question);
}

/**
 * @param {Data} data
 * @param {Change} change
 */
export function settingsView({ settings }, change) {
  const fields = [field("Heading of the list", "heading", settings.heading), toggle("Show finished items", "showDone", settings.showDone)];
  return card("Settings", false, form(fields, (values) => change("PUT", "api/settings", values, "Settings saved.")));
}
