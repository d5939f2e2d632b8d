import { onScopeDispose, shallowRef, watchEffect } from "vue";
import { repeat } from "../ui/lifetime";
import type { Failure } from "./api";
import { followEvents } from "./events";
import { useLoad, type Loaded } from "./load";
import { reportLooking } from "./looking";
import type { Session, State } from "./types";

/** What every screen needs. It is undefined until it has been read, and after signing out. */
export const state = shallowRef<State>();

/** Why the state may be out of date. */
export const outage = shallowRef<Failure>();

let loaded: Loaded<State> | undefined;

export async function refreshState(): Promise<void> {
  await loaded?.refresh();
}

/** Keeps the state fresh while the calling component lives. */
export function followState(): void {
  const own = useLoad<State>(() => "state", { live: true, every: 5000 });
  loaded = own;
  watchEffect(
    () => {
      state.value = own.data;
      outage.value = own.failure;
    },
    { flush: "sync" },
  );
  // A hidden tab still counts what waits, in its title.
  repeat(20_000, () => document.hidden && own.refresh());
  followEvents();
  reportLooking();
  onScopeDispose(() => (state.value = undefined));
}

export const isLive = (session: Session) => session.state === "running" || session.state === "detached";

/** Writes a path under the sessions' home with a tilde. */
export function shortPath(path: string): string {
  const home = state.value?.home;
  return home && `${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
