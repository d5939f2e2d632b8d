import { api, type Run } from "./api";
import { alertLine, ask, badge, button, card, el, field, fill, placard, say, textInput, type Child, type View } from "./dom";

interface Checkpoint {
  digest: string;
  checks: { name: string; result: "pass" | "fail" | "unknown"; detail: string }[] | null;
  submission: {
    summary?: string;
    findings?: { severity: string; location: string; text: string }[];
    criteria?: { id: string; text: string }[];
    tests?: { id: string; text: string }[];
    tasks?: { id: string; title: string }[];
  };
}

interface Review extends Run {
  checkpoint: Checkpoint | null;
  papers: { name: string; kind: string; text: string }[];
  lands: boolean;
  warning: string;
}

const marks: [RegExp, string][] = [[/^(diff |\+\+\+ |--- |index |new file|deleted file)/, "file"], [/^@@/, "hunk"], [/^\+/, "added"], [/^-/, "removed"]];

const diff = (text: string) => text.trimEnd().split("\n").map((line) => el("span", { class: marks.find(([start]) => start.test(line))?.[1] ?? "" }, `${line}\n`));

/** Only headings are picked out. The rest stays as the agent wrote it, since all of it is to be judged. */
const prose = (text: string) => text.trim().split(/^#+ (.*)\n*/m).map((piece, i) => (i % 2 ? el("strong", {}, `${piece}\n`) : piece));

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

const row = (title: string, detail: string, mark: Child) =>
  el("div", { class: "archy-row" }, el("span", { class: "archy-grow" }, el("strong", {}, title), el("small", {}, detail)), mark);

function decisions(run: Review, { digest }: Checkpoint): HTMLElement {
  const [problem, report] = alertLine();
  const decide = (ruling: string, reason = "") => api(`runs/${run.id}/decision`, { digest, ruling, reason }).then(() => {
    addEventListener("hashchange", () => say(ruling === "approved" ? "Approved." : "Sent to the agent."), { once: true });
    location.hash = "#/";
  });
  const refuse = (title: string, ruling: string) => () => {
    const reason = textInput();
    ask(title, [field("The agent reads your reason, and does the phase again", reason)], "Send", () => decide(ruling, reason.value));
  };
  return el("div", { class: "archy-card archy-stack decisions" }, problem, el("div", { class: "archy-cluster" },
    button(run.lands ? "Approve and land" : "Approve", () => decide("approved").catch(report), "primary"),
    button("Request changes", refuse("Request changes", "changes_requested")), button("Reject", refuse("Reject this checkpoint", "rejected"))));
}

function draw(run: Review): Child[] {
  const { checkpoint } = run;
  const papers = run.papers.map(({ name, kind, text }) => card(name, false, el("pre", { class: kind }, ...(kind === "diff" ? diff(text) : prose(text)))));
  if (!checkpoint) return [card(capital(run.state), false, el("p", {}, run.reason), el("small", {}, "There is no checkpoint to decide. The node's Runs screen has its other controls.")), ...papers];
  const { summary, findings, criteria, tests, tasks } = checkpoint.submission;
  const plan = [...[...(criteria ?? []), ...(tests ?? [])].map(({ id, text }) => row(id, text, false)), ...(tasks ?? []).map(({ id, title }) => row(id, title, false))];
  const results = { pass: ["Pass", "success"], fail: ["Fail", "error"], unknown: ["Unknown", "warning"] } as const;
  return [
    card(`${capital(run.phase)} checkpoint`, badge("Needs you", "warning"), summary && el("p", {}, summary),
      ...(checkpoint.checks ?? []).map(({ name, result, detail }) => row(name, detail, badge(results[result][0], results[result][1]))),
      ...(findings ?? []).map(({ severity, location, text }) => row(text, location, badge(capital(severity), "warning")))),
    ...papers,
    plan.length > 0 && card("Criteria and tasks", false, ...plan),
    decisions(run, checkpoint),
  ];
}

/** It is never refreshed: a decision names the checkpoint that is on the screen, and a stale one is refused. */
export const runView = (id: string): View => () => {
  const [heading, body] = [el("h1", { class: "goal" }, "Run"), el("div", { class: "archy-stack" })];
  async function load() {
    fill(body, placard("loading", "Loading…", "Reading the run."));
    try {
      const run = await api<Review>(`runs/${id}`);
      heading.textContent = run.goal;
      const warning = run.warning !== "" && card("Outside the sandbox", badge("Unconfined", "warning"), el("p", {}, run.warning));
      fill(body, warning, ...draw(run));
      if (run.checkpoint) api(`runs/${id}/shown`, { digest: run.checkpoint.digest }).catch(() => {}); // No decision depends on it.
    } catch (thrown) {
      fill(body, placard("error", "The run cannot be shown", (thrown as Error).message, button("Try again", load, "primary")));
    }
  }
  void load();
  return el("main", { class: "archy-page" }, el("div", {}, el("a", { class: "archy-button", href: "#/" }, "All sessions")), heading, body);
};
