/** @typedef {"error" | "offline" | "denied" | "invalid"} Failure */

/** The title and sentence that each state shows, unless the app has better ones. */
export const stateWords = {
  loading: ["Loading…", "This should take only a moment."],
  empty: ["Nothing here yet", "What you add will appear here."],
  error: ["Something went wrong", "The app could not do that. Nothing was lost."],
  offline: ["The node cannot be reached", "Check your connection, and try again."],
  denied: ["You are not signed in", "Sign in to the dashboard, and try again."],
  invalid: ["That is not valid", "Check what you entered."],
};

/** A request that failed, with the state to show for it. */
export class RequestError extends Error {
  /**
   * @param {Failure} state
   * @param {{ message?: string, fields?: Record<string, string> }} [answer] What the server said.
   */
  constructor(state, answer = {}) {
    super(answer.message ?? stateWords[state][1]);
    this.state = state;
    /** What is wrong with each field, by its name. */
    this.fields = answer.fields ?? {};
  }

  /** @param {unknown} thrown */
  static from(thrown) {
    if (thrown instanceof RequestError) return thrown;
    console.error(thrown);
    return new RequestError("error");
  }
}

/** @type {Record<number, Failure>} */
const failures = { 400: "invalid", 401: "denied", 403: "denied", 422: "invalid", 502: "offline", 503: "offline" };

/**
 * Calls the app's server with JSON. Keep the URL relative, since the node decides the host and scheme.
 * @template T
 * @param {string} method
 * @param {string} url
 * @param {unknown} [body]
 * @returns {Promise<T>}
 */
export async function request(method, url, body) {
  const response = await fetch(url, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) }).catch(() => {
    throw new RequestError("offline");
  });
  const answer = await response.json().catch(() => undefined);
  if (!response.ok || answer === undefined) throw new RequestError(failures[response.status] ?? "error", answer ?? {});
  return answer;
}
