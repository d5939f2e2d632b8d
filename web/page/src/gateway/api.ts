import { dropToken, token } from "./token";

const patience = 40_000;

/** A refusal by the gateway, of one of its kinds, or "Offline" or "Unanswered". */
export class Failure extends Error {
  constructor(
    readonly kind: string,
    message: string,
  ) {
    super(message);
  }
}

export const offline = () => new Failure("Offline", "The node cannot be reached. Your sessions are still running.");

/** A change whose answer was lost may well have been made. */
const unanswered = () =>
  new Failure(
    "Unanswered",
    "No answer came from the node, so this may or may not have been done. " +
      "The page will show which once the node can be reached.",
  );

export const isKind = (thrown: unknown, ...kinds: string[]) => thrown instanceof Failure && kinds.includes(thrown.kind);

export const messageOf = (thrown: unknown) => (thrown instanceof Error ? thrown.message : String(thrown));

type Query = Record<string, string | number | boolean | undefined>;

/** Adds a query to a path, without the values that are empty. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value);
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** Turns the gateway's refusal into a Failure. If it refuses the token that is still held, that is dropped. */
export function refusal(answer: { kind: string; message: string }, shown: string | null): Failure {
  if (answer.kind === "SignIn" && shown && shown === token.value) dropToken(answer.message);
  return new Failure(answer.kind, answer.message);
}

/** Returns a good response, whose body is still to be read. */
export async function send(path: string, options: RequestInit): Promise<Response> {
  const shown = token.value;
  const headers = { Authorization: `Bearer ${shown}` };
  const response = await fetch(`api/${path}`, { ...options, headers, credentials: "omit" });
  if (!response.ok) throw refusal(await response.json(), shown);
  return response;
}

async function call<Answer>(path: string, options: RequestInit, lost: () => Failure): Promise<Answer> {
  try {
    const response = await send(path, { ...options, signal: AbortSignal.timeout(patience) });
    return await response.json();
  } catch (thrown) {
    throw thrown instanceof Failure ? thrown : lost();
  }
}

export const get = <Answer>(path: string) => call<Answer>(path, {}, offline);

/** A POST that changes nothing that the owner would want to know of. */
export const inquire = <Answer>(path: string, body: object) =>
  call<Answer>(path, { method: "POST", body: JSON.stringify(body) }, offline);

/** Changes something, and then has every view read again, whether or not an answer came. */
export async function post<Answer>(path: string, body: object = {}): Promise<Answer> {
  const lost = navigator.onLine ? unanswered : offline;
  try {
    return await call<Answer>(path, { method: "POST", body: JSON.stringify(body) }, lost);
  } finally {
    announceChange();
  }
}

/** It has a "change" event whenever something on the node may have changed. */
export const changes = new EventTarget();

export function announceChange(): void {
  changes.dispatchEvent(new Event("change"));
}
