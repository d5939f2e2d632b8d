import { api, isLive, token, type Run, type Session, type State } from "./api";
import { alertLine, badge, button, card, el, iconButton, part, placard, poll, say, showMenu, type Child, type View } from "./dom";
import { askNewSession, sessionItems, stateBadge } from "./sessions";

interface Usage {
  verdict: string;
  gauges: { name: string; percent: number | null; detail: string }[];
}

interface Preview {
  name: string;
  dir: string;
}

const words = (title: string, ...details: string[]) =>
  el("span", { class: "archy-grow" }, el("strong", {}, title), el("small", {}, details.filter(Boolean).join(" · ")));

const list = (rows: Child[][]) => el("ul", { class: "archy-list" }, ...rows.map((row) => el("li", { class: "entry" }, ...row)));

function sessionLink(session: Session, section: string): HTMLElement {
  const details = [session.pinned ? "Pinned" : "", session.workspace_missing ? "Its folder is missing" : session.place, session.doing, session.used];
  return el("a", { class: "archy-row", id: section + session.id, href: `#/session/${session.id}` }, words(session.name, ...details), stateBadge(session));
}

function waiting({ sessions, runs }: { sessions: Session[]; runs: Run[] }): Child[] {
  const runLink = (run: Run) => el("a", { class: "archy-row", id: run.id, href: `#/run/${run.id}` }, words(run.goal, run.reason), badge(run.state === "review" ? "Review" : "Held", "warning"));
  const rows = [...sessions.map((session) => [sessionLink(session, "waiting")]), ...runs.map((run) => [runLink(run)])];
  return [rows.length > 0 && card("Needs you", false, list(rows))];
}

function resume(sessions: Session[]): Child[] {
  const [recent] = sessions.filter(isLive).sort((a, b) => b.last_used - a.last_used);
  return [recent && el("section", { class: "archy-card archy-header resume" }, words(recent.name, recent.place, recent.doing),
    el("a", { class: "archy-button", "data-kind": "primary", id: "resume", href: `#/session/${recent.id}` }, "Resume"))];
}

function picker(sessions: Session[], changed: () => void): Child[] {
  const add = Object.assign(button("New session", askNewSession, sessions.some(isLive) ? "" : "primary"), { id: "new" });
  if (sessions.length === 0) return [placard("empty", "No sessions yet", "One keeps running when you close this page.", add)];
  const menu = (session: Session) => Object.assign(iconButton(`Actions for ${session.name}`, "more", () => showMenu(session.name, sessionItems(session, changed))), { id: `menu${session.id}` });
  return [card("Sessions", add, list(sessions.map((session) => [sessionLink(session, "all"), menu(session)])))];
}

function gauges({ verdict, gauges }: Usage): Child[] {
  const tiles = gauges.map(({ name, percent, detail }) => el("div", { class: "archy-inset gauge" },
    el("small", {}, name), el("strong", {}, percent === null ? "Unknown" : `${Math.round(percent)} % used`),
    percent !== null && el("progress", { class: "archy-meter", max: "100", value: String(percent), "aria-label": name, "data-tone": percent < 85 ? "success" : percent < 100 ? "warning" : "error" }),
    el("small", {}, detail)));
  return [tiles.length > 0 && card("Usage", false, el("p", {}, verdict), el("div", { class: "archy-grid" }, ...tiles))];
}

/** The tab is opened during the tap, since a browser would block it later. It gets no way back to this page. */
async function openPreview({ dir }: Preview) {
  const tab = open("about:blank");
  try {
    const { url } = await api<{ url: string }>("previews", { dir });
    if (tab) tab.opener = null;
    (tab ?? window).location.assign(url);
  } catch (thrown) {
    tab?.close();
    say(thrown);
  }
}

function previews(running: Preview[]): Child[] {
  const row = (preview: Preview) => Object.assign(el("button", { class: "archy-row", type: "button" }, words(preview.name, "Opens in a new tab"), badge("Previewing", "info")), { onclick: () => openPreview(preview) });
  return [running.length > 0 && card("App previews", false, list(running.map((preview) => [row(preview)])))];
}

export const homeView: View = (signal) => {
  const heading = el("h1", {}, "Terminal");
  const [problem, report] = alertLine();
  const parts = {
    resume: part(resume, placard("loading", "Loading…", "Looking for your sessions.")), waiting: part(waiting),
    sessions: part((sessions: Session[]) => picker(sessions, refresh)), previews: part(previews), usage: part(gauges),
  };

  // These stand below the sessions, and wait for them so as not to jump from under a finger.
  let pollTheRest: (() => void) | undefined = () => {
    pollTheRest = undefined;
    // The line above says it, if the node is away.
    poll(signal, 5000, () => api<Preview[]>("previews").then(parts.previews.show, () => {}));
    poll(signal, 30_000, () => api<Usage>("usage").then(parts.usage.show, () => {}));
  };
  const refresh = poll(signal, 2500, () => api<State>("state").then(({ name, sessions, runs }) => {
    report();
    heading.textContent = name;
    parts.resume.show(sessions);
    parts.waiting.show({ sessions: sessions.filter((session) => session.needs_you), runs });
    parts.sessions.show(sessions);
    pollTheRest?.();
  }, report));

  const signOut = button("Sign out", () => api("sign-out", {}).then(() => token.set(), report), "quiet");
  return el("main", { class: "archy-page" }, el("div", { class: "archy-header" }, el("p", { class: "archy-brand" }, "Archipelago Terminal"), signOut), heading, problem,
    ...Object.values(parts).map(({ view }) => view));
};
