import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{ id: string, title: string, notes: string, done: boolean }} Item */
/** @typedef {{ heading: string, showDone: boolean }} Settings */
/** @typedef {{ items: Item[], settings: Settings }} Data */
/** @typedef {ReturnType<typeof openStore>} Store */

/** @type {Data} */
const fresh = { items: [], settings: { heading: "My items", showDone: true } };

/**
 * Keeps the app's data in one file. A file that cannot be read stops the app, so that it is never overwritten.
 * @param {string} folder
 */
export function openStore(folder) {
  const file = join(folder, "data.json");
  mkdirSync(folder, { recursive: true });
  /** @type {Data} */
  let data = existsSync(file) ? { ...fresh, ...JSON.parse(readFileSync(file, "utf8")) } : fresh;
  return {
    read: () => data,
    /**
     * Replaces parts of the data, on disk first, so that a power cut leaves the old or the new.
     * @param {Partial<Data>} change
     */
    write(change) {
      const next = { ...data, ...change };
      writeFileSync(`${file}.new`, JSON.stringify(next, null, 2), { flush: true });
      renameSync(`${file}.new`, file);
      return (data = next);
    },
  };
}
