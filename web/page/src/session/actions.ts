import { isKind, post } from "../gateway/api";
import { isLive, refreshState } from "../gateway/state";
import type { Session } from "../gateway/types";
import { router } from "../router";
import { confirm, openDialog, type MenuItem } from "../ui/dialogs";
import FolderDialog from "../ui/FolderDialog.vue";
import TextDialog from "../ui/TextDialog.vue";
import HandoffDialog from "./HandoffDialog.vue";
import LandDialog from "./LandDialog.vue";

/** Shows a session, which may be newer than the state. */
export async function enter(id: string, tab: string): Promise<void> {
  await refreshState();
  await router.push(`/session/${id}/${tab}`);
}

export async function openShell(dir?: string): Promise<void> {
  const session = await post<Session>("sessions", { dir });
  await enter(session.id, "terminal");
}

/** The ways to carry on in a session whose agent or shell has ended, the likeliest first. */
export function reopenings(session: Session, reopened: () => unknown = () => {}): MenuItem[] {
  async function reopen(request: object) {
    await post(`sessions/${session.id}/reopen`, request);
    await refreshState();
    await reopened();
  }
  if (session.workspace_missing && !isLive(session)) {
    const note = `${session.place} is missing. If it has moved, choose its new place.`;
    const choose = (dir: string) => reopen({ dir });
    const act = () => openDialog(FolderDialog, { title: "Find the workspace", start: "", note, choose });
    return [{ name: "Find workspace", act }];
  }
  const ways: MenuItem[] = [];
  if (session.resumable) {
    ways.push({ name: `Resume ${session.agent?.title} conversation`, act: () => reopen({ conversation: true }) });
  }
  if (!isLive(session)) {
    ways.push({ name: session.state === "interrupted" ? "Reopen workspace" : "New shell here", act: () => reopen({}) });
  }
  return ways;
}

function askName({ id, name }: Session) {
  const send = (typed: string) => post(`sessions/${id}/rename`, { name: typed });
  openDialog(TextDialog, { title: "Rename session", label: "Name", verb: "Rename", initial: name, send });
}

/** Ends an idle session at once, and asks first about one that is busy. */
async function end({ id, name, place }: Session) {
  const requestID = crypto.randomUUID();
  const send = (force: boolean) => post(`sessions/${id}/end`, { request_id: requestID, force });
  try {
    await send(false);
  } catch (thrown) {
    if (!isKind(thrown, "Busy")) throw thrown;
    confirm({
      title: `End “${name}”?`,
      text: `Something is still running there, and unsaved work is lost. Files in ${place} are kept.`,
      verb: "End session",
      destructive: true,
      send: () => send(true),
    });
  }
}

function askForget({ id, name, place }: Session) {
  async function send() {
    await post(`sessions/${id}/forget`);
    if (router.currentRoute.value.params.id === id) await router.replace("/sessions");
  }
  const text = `It leaves the list. Files in ${place} are kept.`;
  confirm({ title: `Forget “${name}”?`, text, verb: "Forget", destructive: true, send });
}

export function askHandoff(session: Session): void {
  openDialog(HandoffDialog, { session });
}

/** A session's menu. What cannot be undone comes last. */
export function sessionMenu(session: Session): MenuItem[] {
  const pin = () => post(`sessions/${session.id}/pin`, { pinned: !session.pinned });
  const menu: MenuItem[] = [
    { name: "Rename…", act: () => askName(session) },
    { name: session.pinned ? "Unpin" : "Pin", act: pin },
    ...reopenings(session),
  ];
  if (session.agent?.running) menu.push({ name: "Hand off…", act: () => askHandoff(session) });
  if (session.in_worktree) menu.push({ name: "Land this worktree…", act: () => openDialog(LandDialog, { session }) });
  if (isLive(session)) menu.push({ name: "End session", destructive: true, act: () => end(session) });
  else menu.push({ name: "Forget session…", destructive: true, act: () => askForget(session) });
  return menu;
}
