import { api, isKind, isLive, type Session } from "./api";
import { ask, badge, el, field, say, textInput, type MenuItem } from "./dom";

export function enter(id: string): void {
  location.hash = `#/session/${id}`;
}

export function stateBadge(session: Session): HTMLElement {
  return badge(session.badge.text, session.badge.tone);
}

export function askNewSession(): void {
  const [name, folder] = [textInput(), textInput()];
  name.placeholder = "Named after its folder";
  folder.placeholder = "The usual workspace";
  // One id for the whole form: a second try after a lost answer makes no second session.
  const request_id = crypto.randomUUID();
  ask("New session", [field("Name", name), field("Folder", folder)], "Create", async () => {
    enter((await api<Session>("sessions", { request_id, name: name.value, dir: folder.value })).id);
  });
}

export const reopen = (id: string, conversation: boolean) => api(`sessions/${id}/reopen`, { conversation });

export function sessionItems(session: Session, changed: () => void): MenuItem[] {
  function rename() {
    const name = textInput(session.name);
    ask("Rename session", [field("Name", name)], "Rename", () => api(`sessions/${session.id}/rename`, { name: name.value }).then(changed));
  }
  const request_id = crypto.randomUUID();
  const end = (force: boolean) => api(`sessions/${session.id}/end`, { request_id, force }).then(changed);
  const endIfIdle = () => end(false).catch((thrown) => {
    if (!isKind(thrown, "Busy")) return say(thrown);
    ask(`End “${session.name}”?`, [el("p", {}, `Something is still running there, and unsaved work is lost. Files in ${session.place} are kept.`)], "End session", () => end(true), "destructive");
  });
  const items: MenuItem[] = [["Rename…", rename]];
  return isLive(session) ? [...items, ["End session", endIfIdle, "destructive"]] : items;
}
