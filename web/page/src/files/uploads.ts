import { reactive } from "vue";
import { isKind, messageOf } from "../gateway/api";
import { upload } from "../gateway/transfer";
import type { FileEntry } from "../gateway/types";

export interface Upload {
  key: number;
  name: string;
  /** How much of it has gone, from 0 to 1. */
  share: number;
  problem: string;
  /** A file of that name is there already. */
  taken: boolean;
  retry(): void;
  replace(): void;
  keepBoth(): void;
  cancel(): void;
}

interface Destination {
  path: string;
  replace?: boolean;
  attachment?: boolean;
}

/** Gives a name its next number, as in "photo-2.jpg". A phone's camera may call every picture the same. */
function numbered(path: string, number: number): string {
  return path.replace(/(?<=[^/])(\.[^./]*)?$/, `-${number}$1`);
}

/** The uploads of each list, by its name. They go on, and can still be seen, after the owner has left and come back. */
const lists = new Map<string, { uploads: Upload[]; stored(file: FileEntry): void }>();
let queue = Promise.resolve();
let added = 0;

/** Sends files one at a time, which leaves connections for the rest of the page. One that fails stays listed. */
export function useUploads(session: string, purpose: string, stored: (file: FileEntry) => void) {
  const name = `${purpose} ${session}`;
  const list = lists.get(name) ?? { uploads: reactive([]), stored };
  list.stored = stored;
  lists.set(name, list);
  const { uploads } = list;

  function add(file: File, destination: Destination) {
    const cancelled = new AbortController();
    let copies = 1;
    let renaming = false;

    function remove() {
      const at = uploads.indexOf(entry);
      if (at >= 0) uploads.splice(at, 1);
    }

    async function send(to: Destination): Promise<void> {
      if (cancelled.signal.aborted) return;
      try {
        const sent = await upload(file, { session, ...to }, (share) => (entry.share = share), cancelled.signal);
        remove();
        list.stored(sent);
      } catch (thrown) {
        entry.taken = isKind(thrown, "Conflict") && !to.attachment && !to.replace;
        if (entry.taken && renaming) return send({ path: numbered(destination.path, ++copies) });
        entry.problem = messageOf(thrown);
      }
    }

    function begin(to: Destination) {
      entry.problem = "";
      entry.share = 0;
      queue = queue.then(() => send(to));
    }

    const entry: Upload = reactive({
      key: added++,
      name: file.name,
      share: 0,
      problem: "",
      taken: false,
      retry: () => begin(destination),
      replace: () => begin({ ...destination, replace: true }),
      keepBoth() {
        renaming = true;
        begin({ path: numbered(destination.path, ++copies) });
      },
      cancel() {
        cancelled.abort();
        remove();
      },
    });
    uploads.push(entry);
    begin(destination);
  }

  return { uploads, add };
}
