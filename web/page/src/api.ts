export interface Session {
  id: string;
  name: string;
  state: "running" | "detached" | "ended" | "interrupted";
  pinned: boolean;
  exit_code: number | null;
  workspace_missing: boolean;
  place: string;
  used: string;
  last_used: number;
  badge: { text: string; tone: string };
  doing: string;
  needs_you: boolean;
  resumable: boolean;
}

export interface Pane {
  active: boolean;
  scrolls_by_arrows: boolean;
}

export interface Run {
  id: string;
  goal: string;
  state: string;
  phase: string;
  reason: string;
}

export interface State {
  name: string;
  sessions: Session[];
  runs: Run[];
}

/** A refusal by the gateway, of one of its kinds, or "Offline". */
export class Failure extends Error {
  constructor(readonly kind: string, message: string) {
    super(message);
  }
}

export const isKind = (thrown: unknown, ...kinds: string[]) => thrown instanceof Failure && kinds.includes(thrown.kind);

export const isLive = (session: Pick<Session, "state">) => session.state === "running" || session.state === "detached";

/** Storage belongs to this origin alone, unlike a cookie, which every app on the host name would be sent. */
export const token = {
  get: () => localStorage.getItem("token"),
  set(value?: string) {
    if (value) localStorage.setItem("token", value);
    else localStorage.removeItem("token");
    dispatchEvent(new Event("signinchange"));
  },
};

/** Calls the gateway: with a body a POST, and otherwise a GET. */
export async function api<Answer>(path: string, body?: object): Promise<Answer> {
  const shown = token.get();
  let response, answer;
  try {
    response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET", body: JSON.stringify(body), credentials: "omit",
      headers: { Authorization: `Bearer ${shown}` }, signal: AbortSignal.timeout(40_000),
    });
    answer = await response.json();
  } catch {
    throw new Failure("Offline", "The node cannot be reached. Your sessions are still running.");
  }
  if (response.ok) return answer;
  if (answer.kind === "SignIn" && shown && shown === token.get()) token.set();
  throw new Failure(answer.kind, answer.message);
}
