import { computed, shallowRef } from "vue";
import { get, inquire } from "../gateway/api";
import type { Pane } from "../gateway/types";
import type { Cell } from "./screen";

/** A pane with fewer columns than this is zoomed when it is tapped. */
const readableCols = 50;

function covers({ left, top, cols, rows }: Pane, { col, row }: Cell): boolean {
  return col >= left && col < left + cols && row >= top && row < top + rows;
}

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

  /** If the work fails, the keys that waited for it are dropped, since they would reach the wrong pane. */
  async function holdingKeys(work: () => Promise<unknown>) {
    if (waiting) return;
    waiting = [];
    try {
      await work();
      waiting.forEach(send);
    } finally {
      waiting = undefined;
    }
  }

  async function apply(action: string, pane?: string) {
    panes.value = await inquire<Pane[]>(path, { action, pane });
    latest++;
  }

  const change = (action: string, pane?: string) => holdingKeys(() => apply(action, pane));

  function type(bytes: Uint8Array<ArrayBuffer>) {
    if (waiting) waiting.push(bytes);
    else send(bytes);
  }

  /**
   * Gives the keys to the pane at a cell, and the whole screen too if it is too narrow to read. The panes
   * are read afresh, since they move whenever the screen is resized. taken may claim the tap for itself.
   */
  async function tap(cell: Cell, taken: (pane?: Pane) => boolean) {
    if (panes.value.length === 1) return void taken();
    await holdingKeys(async () => {
      const all = await read();
      const pane = all.length > 1 ? all.find((candidate) => covers(candidate, cell)) : undefined;
      if (taken(pane) || !pane) return;
      if (!pane.active) await apply("select", pane.id);
      if (!pane.zoomed && pane.cols < readableCols) await apply("zoom");
    });
  }

  return { panes, active, read, change, type, tap };
}
