import { randomUUID } from "node:crypto";
import { Refusal } from "./http.js";

/** @typedef {(body: Record<string, unknown>, id: string) => unknown} Route */

/**
 * The API. Each change answers with all the data, so that the page never has to guess.
 * @param {import("./store.js").Store} store
 * @returns {Record<string, Route>}
 */
export function createRoutes(store) {
  /** @param {string} id */
  function itemsWith(id) {
    const { items } = store.read();
    if (!items.some((item) => item.id === id)) throw new Refusal(404, "That item has been deleted.");
    return items;
  }
  return {
    "GET /healthz": () => ({ status: "ok" }),
    "GET /api/data": () => store.read(),
    "POST /api/items": (body) => store.write({ items: [{ id: randomUUID(), ...validItem(body) }, ...store.read().items] }),
    "PUT /api/items/:id": (body, id) => store.write({ items: itemsWith(id).map((item) => (item.id === id ? { id, ...validItem(body) } : item)) }),
    "DELETE /api/items/:id": (_, id) => store.write({ items: itemsWith(id).filter((item) => item.id !== id) }),
    "PUT /api/settings": (body) => store.write({ settings: { heading: required(body, "heading"), showDone: body.showDone === true } }),
  };
}

/** @param {Record<string, unknown>} body */
function validItem(body) {
  return { title: required(body, "title"), notes: String(body.notes ?? ""), done: body.done === true };
}

/**
 * @param {Record<string, unknown>} body
 * @param {string} name
 */
function required(body, name) {
  const text = String(body[name] ?? "").trim();
  if (text === "" || text.length > 120) throw new Refusal(422, "Check the marked field.", { [name]: `Give a ${name} of up to 120 characters.` });
  return text;
}
