import { expect, test } from "vitest";
import { h } from "vue";
import { renderToString } from "vue/server-renderer";
import ListView from "./ListView.vue";

const items = [{ id: "1", title: "<b>Rope</b>", notes: "", done: true }];
const render = (showDone: boolean) => renderToString(h(ListView, { data: { items, settings: { heading: "Boat", showDone } } }));

test("a title stays text", async () => {
  expect(await render(true)).toContain("&lt;b&gt;Rope");
});

test("hiding every item says so, and is not mistaken for having none", async () => {
  expect(await render(false)).toContain("All done");
});
