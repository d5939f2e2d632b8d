import { readJSON, readPage, Refusal } from "./http.js";
import { createRoutes } from "./routes.js";

// Nothing forbids framing, since the dashboard shows the app in a frame.
const headers = {
  "Content-Security-Policy": "default-src 'self'; img-src 'self' data:",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-cache",
};

/**
 * Serves the API, and the page from a folder.
 * @param {import("./store.js").Store} store
 * @param {string} pages
 * @returns {import("node:http").RequestListener}
 */
export function createApp(store, pages) {
  const routes = createRoutes(store);
  return async (request, response) => {
    /** @type {(status: number, body: string | Buffer, type?: string) => void} */
    const send = (status, body, type = "application/json") => void response.writeHead(status, { ...headers, "Content-Type": type }).end(body);
    try {
      const path = new URL(request.url ?? "/", "http://app").pathname;
      // A part of the path that is a UUID or a number is the route's :id.
      const id = path.split("/").find((part) => /^([0-9a-f-]{36}|\d+)$/.test(part)) ?? "";
      const route = routes[`${request.method} ${id ? path.replace(`/${id}`, "/:id") : path}`];
      if (route) return send(200, JSON.stringify(await route(request.method === "GET" ? {} : await readJSON(request), id)));
      const { body, type } = await readPage(pages, path);
      send(200, body, type);
    } catch (thrown) {
      if (thrown instanceof Refusal) return send(thrown.status, JSON.stringify({ message: thrown.message, fields: thrown.fields }));
      console.error(thrown);
      send(500, "{}");
    }
  };
}
