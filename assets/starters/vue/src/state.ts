import { ref, shallowRef } from "vue";
import type { Data } from "../server/store.js";
import { request } from "./kit/vue";

export type { Data, Item } from "../server/store.js";

/** All that the server holds. It is undefined until the first answer. */
export const data = shallowRef<Data>();
/** Says that the last change was stored. */
export const notice = ref("");
/** The address after the #, such as /settings. */
export const path = ref(location.hash.slice(1));

addEventListener("hashchange", () => {
  path.value = location.hash.slice(1);
  notice.value = "";
});

export async function load(): Promise<void> {
  data.value = await request<Data>("GET", "api/data");
}

/** Stores a change and returns to the list. If it fails, it throws and the view stays as it is. */
export async function change(method: string, url: string, body: unknown, done: string): Promise<void> {
  notice.value = "";
  data.value = await request<Data>(method, url, body);
  if (path.value.length > 1) history.pushState(null, "", "#/");
  path.value = "/";
  notice.value = done;
}
