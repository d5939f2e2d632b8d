import { computed, onScopeDispose, shallowRef } from "vue";
import { get, inquire } from "../gateway/api";
import { coalesced } from "../gateway/load";
import type { Prompt } from "../gateway/types";
import { keep, kept, useKept } from "../ui/kept";
import { listen } from "../ui/lifetime";

const savePause = 600;

const nameOf = (session: string) => `unsaved prompt ${session}`;
const pathOf = (session: string) => `sessions/${session}/draft`;

/** Adds a file to a session's draft, from outside its chat. */
export async function attachToDraft(session: string, file: string): Promise<void> {
  const unsaved = kept(nameOf(session));
  const draft: Prompt = unsaved ? JSON.parse(unsaved) : await get<Prompt>(pathOf(session));
  keep(nameOf(session), JSON.stringify({ text: draft.text, files: [...new Set([...(draft.files ?? []), file])] }));
}

/**
 * The prompt that the owner has begun. The helper keeps it, so that it can be finished on another
 * screen. This browser holds a change until the helper has it.
 */
export function useDraft(session: string) {
  const unsaved = useKept(nameOf(session));
  const saved = shallowRef<Prompt>({ text: "", files: [] });
  let timer: number | undefined;
  let edits = 0;

  const save = coalesced(async () => {
    const sending = unsaved.value;
    if (!sending) return;
    try {
      await inquire(pathOf(session), JSON.parse(sending));
    } catch {
      return; // It stays here, and goes with the next change or visit.
    }
    saved.value = JSON.parse(sending);
    if (unsaved.value === sending) unsaved.value = "";
    if (kept(nameOf(session)) === sending) keep(nameOf(session), "");
  });

  async function synchronise() {
    if (unsaved.value) return save();
    const before = edits;
    const stored = await get<Prompt>(pathOf(session)).catch(() => saved.value);
    if (before === edits) saved.value = stored;
  }

  void synchronise();
  listen(document, "visibilitychange", synchronise);
  onScopeDispose(save);

  return computed<Prompt>({
    get: () => (unsaved.value ? JSON.parse(unsaved.value) : saved.value),
    set(draft) {
      edits++;
      unsaved.value = JSON.stringify(draft);
      // The field may have left the screen while a prompt or a file was on its way.
      keep(nameOf(session), unsaved.value);
      clearTimeout(timer);
      timer = window.setTimeout(save, savePause);
    },
  });
}
