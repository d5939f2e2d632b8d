import { readFile } from "node:fs/promises";
import { extname, join, posix } from "node:path";

const maxBodyBytes = 64 * 1024;

/** @type {Record<string, string>} */
const types = {
  ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".css": "text/css", ".json": "application/json",
  ".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".ttf": "font/ttf",
};

/** An answer other than success. The page shows its message, and each field's problem beside that field. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   * @param {Record<string, string>} [fields]
   */
  constructor(status, message, fields) {
    super(message);
    this.status = status;
    this.fields = fields;
  }
}

/**
 * Reads a JSON object. Another site's form cannot send that type, so it cannot act as the owner.
 * @param {import("node:http").IncomingMessage} request
 * @returns {Promise<Record<string, unknown>>}
 */
export async function readJSON(request) {
  if (!request.headers["content-type"]?.startsWith("application/json")) throw new Refusal(415, "Send JSON.");
  let body = Buffer.alloc(0);
  for await (const chunk of request) {
    body = Buffer.concat([body, chunk]);
    if (body.length > maxBodyBytes) throw new Refusal(413, "That is over 64 KB. Send less.");
  }
  try {
    return { ...JSON.parse(body.toString() || "{}") };
  } catch {
    throw new Refusal(400, "That is not JSON.");
  }
}

/**
 * @param {string} folder
 * @param {string} path From the URL. It cannot lead out of the folder.
 */
export async function readPage(folder, path) {
  const file = join(folder, posix.normalize(path === "/" ? "/index.html" : path));
  const body = await readFile(file).catch(() => {
    throw new Refusal(404, "There is no such page.");
  });
  return { body, type: types[extname(file)] ?? "application/octet-stream" };
}
