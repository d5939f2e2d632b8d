import { onScopeDispose } from "vue";
import { listen } from "../ui/lifetime";
import { announceChange, send } from "./api";

/** The gateway gives a sign of life every ten seconds. */
const silence = 25_000;
const retryPause = 2000;

/**
 * Announces the helper's changes while the page can be seen. A hidden tab holds no stream, since a
 * browser allows a host only six connections.
 */
export function followEvents(): void {
  let stream = new AbortController();
  let timer: number | undefined;

  function restartIn(pause: number) {
    clearTimeout(timer);
    timer = window.setTimeout(restart, pause);
  }

  async function read(signal: AbortSignal) {
    const response = await send("events", { signal });
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      restartIn(silence);
      if (chunk.value.trim()) announceChange();
    }
  }

  function stop() {
    clearTimeout(timer);
    stream.abort();
  }

  async function restart() {
    stop();
    if (document.hidden) return;
    stream = new AbortController();
    const { signal } = stream;
    restartIn(silence);
    await read(signal).catch(() => {}); // The views find out why, when they read again.
    if (signal.aborted) return;
    announceChange();
    restartIn(retryPause);
  }

  listen(document, "visibilitychange", restart);
  listen(window, "online", restart);
  onScopeDispose(stop);
  void restart();
}
