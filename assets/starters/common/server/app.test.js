import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createApp } from "./app.js";
import { openStore } from "./store.js";

/** @param {import("node:test").TestContext} t */
async function start(t) {
  const folder = mkdtempSync(join(tmpdir(), "app-"));
  const server = createServer(createApp(openStore(folder), join(folder, "pages"))).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  /** @type {(method: string, path: string, body?: unknown, type?: string) => Promise<Response>} */
  const call = (method, path, body, type = "application/json") =>
    fetch(`http://127.0.0.1:${port}${path}`, { method, headers: { "Content-Type": type }, body: JSON.stringify(body) });
  return { call, stored: () => openStore(folder).read() };
}

test("an item is added, changed and deleted, on disk", async (t) => {
  const { call, stored } = await start(t);
  await call("POST", "/api/items", { title: " Rope " });
  const [{ id }] = stored().items;
  await call("PUT", `/api/items/${id}`, { title: "Rope", done: true });
  assert.deepEqual(stored().items, [{ id, title: "Rope", notes: "", done: true }]);
  await call("DELETE", `/api/items/${id}`);
  assert.deepEqual(stored().items, []);
});

test("a blank title is refused, and the field is named", async (t) => {
  const { call } = await start(t);
  const response = await call("POST", "/api/items", { title: " " });
  assert.equal(response.status, 422);
  assert.match(await response.text(), /"title"/);
});

test("another site's form changes nothing, and the data is no page", async (t) => {
  const { call } = await start(t);
  await call("POST", "/api/items", { title: "Rope" });
  assert.equal((await call("POST", "/api/items", { title: "Rope" }, "text/plain")).status, 415);
  assert.equal((await call("GET", "/..%2Fdata.json")).status, 404);
});
