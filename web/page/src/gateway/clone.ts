import { Failure, send } from "./api";

/** One line of the gateway's answer. The last has dir or error. */
export interface CloneState {
  progress?: string;
  dir?: string;
  error?: { kind: string; message: string };
  new_host?: { fingerprint: string };
  needs_key?: boolean;
}

/** Fetches a repository, and returns how that ended. The signal cancels it, as does the loss of the connection. */
export async function clone(request: object, report: (progress: string) => void, signal: AbortSignal) {
  try {
    const response = await send("clone", { method: "POST", body: JSON.stringify(request), signal });
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop()!;
      for (const line of lines) {
        const state: CloneState = JSON.parse(line);
        if (state.dir || state.error) return state;
        report(state.progress ?? "");
      }
    }
  } catch (thrown) {
    if (thrown instanceof Failure) throw thrown;
  }
  throw new Failure("Offline", "The clone was cut short. Try again, and keep this page open until it is done.");
}
