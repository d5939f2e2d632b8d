import { shallowReactive, watch } from "vue";
import { listen, repeat } from "../ui/lifetime";
import { changes, get, type Failure } from "./api";

/** Something that is read from the gateway. After a failure it keeps what it last read. */
export interface Loaded<Data> {
  data?: Data;
  failure?: Failure;
  /** Resolves after a read that began no earlier than the call. */
  refresh(): Promise<void>;
}

interface Options {
  /** Read again at each of the helper's changes. */
  live?: boolean;
  /** Read again after this many milliseconds, while the page can be seen. */
  every?: number;
  /** Go on showing the last path's data until the next has come. */
  steady?: boolean;
}

/** Runs one piece of work at a time. All calls that come meanwhile share one more run. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let running = Promise.resolve();
  let queued: Promise<void> | undefined;
  function begin() {
    queued = undefined;
    running = work();
    return running;
  }
  return () => (queued ??= running.then(begin, begin));
}

/** Follows a path, unless that is undefined. Data is replaced only when it differs, so nothing is redrawn in vain. */
export function useLoad<Data>(path: () => string | undefined, options: Options = {}): Loaded<Data> {
  let reread = async () => {};
  const loaded = shallowReactive<Loaded<Data>>({ refresh: () => reread() });

  function follow(wanted: string | undefined, _: unknown, onLeave: (leave: () => void) => void) {
    let current = true;
    let known = "";
    onLeave(() => (current = false));
    loaded.failure = undefined;
    if (!options.steady) loaded.data = undefined;
    reread = coalesced(async () => {
      if (!wanted || !current) return;
      try {
        const data = await get<Data>(wanted);
        if (!current) return;
        const text = JSON.stringify(data);
        if (text !== known) loaded.data = data;
        known = text;
        loaded.failure = undefined;
      } catch (thrown) {
        if (current) loaded.failure = thrown as Failure;
      }
    });
    void reread();
  }

  watch(path, follow, { immediate: true });
  listen(changes, "change", () => (options.live || loaded.failure) && reread());
  if (options.every) repeat(options.every, () => document.hidden || reread());
  return loaded;
}
