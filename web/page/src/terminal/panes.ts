import { computed, shallowRef } from "vue";
import { get, inquire } from "../gateway/api";
import type { Pane } from "../gateway/types";
import type { Cell } from "./screen";

/** A pane with fewer columns than this is zoomed when it is tapped. */
const readableCols = 50;

/** The panes that a session shows, and the ways to change them. */
export function usePanes(session: string, send: (bytes: Uint8Array<ArrayBuffer>) => void) {
  const path = `sessions/${session}/panes`;
  const panes = shallowRef<Pane[]>([]);
  const active = computed(() => panes.value.find((pane) => pane.active));
  /** Keys that were typed while the panes were changing, and are meant for the pane that comes of it. */
  let waiting: Uint8Array<ArrayBuffer>[] | undefined;
  let latest = 0;

  async function read(): Promise<Pane[]> {
    const asked = ++latest;
    const answer = await get<Pane[]>(path);
    if (asked === latest) panes.value = answer;
    return answer;
  }

  /** If the change fails, the keys that waited for it are dropped, since they would reach the wrong pane. */
  async function change(...steps: { action: string; pane?: string }[]) {
    if (waiting) return;
    waiting = [];
    try {
      for (const step of steps) {
        panes.value = await inquire<Pane[]>(path, step);
        latest++;
      }
      waiting.forEach(send);
    } finally {
      waiting = undefined;
    }
  }

  function type(bytes: Uint8Array<ArrayBuffer>) {
    if (waiting) waiting.push(bytes);
    else send(bytes);
  }

  function paneAt({ col, row }: Cell) {
    return panes.value.find(({ left, top, cols, rows }) => col >= left && col < left + cols && row >= top && row < top + rows);
  }

  /** Gives a pane the keys, and the whole screen if it is too narrow to read. */
  async function choose(pane: Pane) {
    const cramped = panes.value.length > 1 && !pane.zoomed && pane.cols < readableCols;
    const select = { action: "select", pane: pane.id };
    if (cramped) await change(select, { action: "zoom" });
    else if (!pane.active) await change(select);
  }

  return { panes, active, read, change, type, paneAt, choose };
}
