import { onScopeDispose } from "vue";

/** Listens while the calling component lives. */
export function listen(target: EventTarget, event: string, heard: () => unknown): void {
  target.addEventListener(event, heard);
  onScopeDispose(() => target.removeEventListener(event, heard));
}

/** Repeats work while the calling component lives. */
export function repeat(pause: number, work: () => unknown): void {
  const timer = setInterval(work, pause);
  onScopeDispose(() => clearInterval(timer));
}
