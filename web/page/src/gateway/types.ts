// What the gateway sends, as far as the page reads it. The Go types of the same names say what each field means.

/** Go writes an empty list as null. */
export type List<Item> = Item[] | null;

export type Tone = "" | "success" | "warning" | "error" | "info";

export interface Badge {
  text: string;
  tone: Tone;
}

export interface Fact {
  label: string;
  value: string;
}

export interface Option {
  value: string;
  title: string;
  detail: string;
}

export interface State {
  name: string;
  home: string;
  workspace: string;
  agent: string;
  facts: Fact[];
  sessions: Session[];
  asks: List<Ask>;
  runs: Run[];
  busy_runs: Run[];
  disk: { message: string; paused: List<object> };
  backup_problem: string;
  waiting: number;
}

export interface Session {
  id: string;
  name: string;
  workspace: string;
  state: "running" | "detached" | "ended" | "interrupted";
  pinned: boolean;
  paused: boolean;
  workspace_missing: boolean;
  in_worktree: boolean;
  is_preview: boolean;
  last_line: string;
  has_last_screen: boolean;
  created_at: string;
  agent: SessionAgent | null;
  place: string;
  used: string;
  last_used: number;
  badge: Badge;
  doing: string;
  needs_you: boolean;
  asking: boolean;
  resumable: boolean;
}

export interface SessionAgent {
  title: string;
  account: string;
  running: boolean;
  attention: string;
  next: string;
  at_limit: boolean;
  changed_files: number;
  changes_revision: number;
}

export interface Pane {
  id: string;
  left: number;
  top: number;
  cols: number;
  rows: number;
  active: boolean;
  zoomed: boolean;
  scrolls_by_arrows: boolean;
  agent: boolean;
}

export interface Span {
  text: string;
  tone?: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  marked?: boolean;
  link?: string;
}

export type Line = List<Span>;

export interface Block {
  kind: "paragraph" | "heading" | "code" | "table" | "rule";
  lines?: Line[];
  rows?: Line[][];
  level?: number;
  indent?: number;
  marker?: string;
  quoted?: boolean;
}

export interface DiffLine {
  kind: "same" | "added" | "removed" | "gap";
  old?: number;
  new?: number;
  spans: Line;
}

export interface FileEdit {
  path: string;
  verb: string;
  added: number;
  removed: number;
  lines: List<DiffLine>;
}

export interface AskChoice {
  id: string;
  label: string;
  detail: string;
  lasting: boolean;
}

export interface Ask {
  id: string;
  session: string;
  run: string;
  name: string;
  agent: string;
  kind: "command" | "edit" | "tool" | "question" | "terminal";
  title: string;
  detail: string;
  lines: List<Line>;
  reason: string;
  folder: string;
  edits: List<FileEdit>;
  choices: List<AskChoice>;
  takes_text: boolean;
  secret: boolean;
  several: boolean;
}

export interface Message {
  id: string;
  role: "user" | "assistant";
  kind: "text" | "command" | "edit" | "plan" | "tool" | "notice";
  text: string;
  blocks?: Block[];
  output?: string;
  state?: string;
  status?: string;
  edits?: FileEdit[];
  files?: string[];
}

export interface Chat {
  agent: string;
  conversation: string;
  messages: List<Message>;
  earlier: string;
  working: boolean;
  closed: string;
  question: Option | null;
}

export interface Prompt {
  text: string;
  files: List<string>;
}

export interface Change {
  id: string;
  title: string;
  summary: string;
  turn: number;
  files: List<ChangedFile>;
  turns: List<Turn>;
  warning: string;
  left_out: List<string>;
  no_undo: string;
  no_commit: string;
  redo: string;
}

export interface Turn {
  number: number;
  title: string;
  prompt: string;
  summary: string;
  status: string;
  files: number;
}

export interface ChangedFile {
  path: string;
  old_path?: string;
  verb: string;
  kind: "text" | "image" | "binary";
  added: number;
  removed: number;
  lines: number;
  detail?: string;
  undone?: boolean;
}

export interface Comment {
  id: string;
  change: string;
  path: string;
  line: number;
  removed: boolean;
  place: string;
  quote: string;
  text: string;
  status: string;
}

export interface UndoRequest {
  turn?: number;
  since?: boolean;
  all?: boolean;
  path?: string;
  redo?: boolean;
}

export interface UndoPreview {
  id: string;
  title: string;
  summary: string;
  files: List<{ path: string; verb: string; detail?: string }>;
  overlaps: List<{ path: string; reason: string; lines?: DiffLine[] }>;
  warning: string;
  left_out: List<string>;
}

export interface CommitPreview {
  id: string;
  branch: string;
  message: string;
  summary: string;
  files: List<ChangedFile>;
  commit: string;
}

export interface FileEntry {
  path: string;
  name: string;
  kind: "file" | "folder" | "other";
  about: string;
}

export interface FileView {
  file: FileEntry;
  about: string;
  lines?: Line[];
  blocks?: Block[];
  image?: string;
  note?: string;
}

export interface Run {
  id: string;
  title: string;
  place: string;
  workspace: string;
  state: string;
  badge: Badge;
  status: string;
  updated: string;
  asking: boolean;
  needs_you: boolean;
  open: boolean;
  revision: number;
}

export interface Evidence {
  name: string;
  kind: string;
  digest: string;
  bytes: number;
}

export interface Entry {
  title: string;
  detail: string;
  badge: Badge;
  log: Evidence | null;
}

export interface SealedWork {
  digest: string;
  decision: string;
  summary: List<Block>;
  checks: List<Entry>;
  findings: List<Entry>;
  plan: List<Entry>;
  evidence: List<Evidence>;
}

export interface RunChoice {
  name: string;
  action: object;
  question: string;
  consequence: string;
  verb: string;
}

export interface Review extends Run {
  checkpoint: { digest: string; shown: boolean; evidence: List<Evidence> } | null;
  goal: string;
  pruned: boolean;
  lands: boolean;
  warning: string;
  request: List<Block>;
  summary: List<Block>;
  tests: { badge: Badge; log: Evidence | null } | null;
  latest: SealedWork | null;
  sent_back: string;
  phases: { phase: string; title: string; badge: Badge; sealed: SealedWork | null }[];
  attempts: List<Entry>;
  facts: Fact[];
  menu: RunChoice[];
  resume: string;
  past_build: boolean;
  live: string;
  testing: boolean;
  draft: boolean;
  mend_in: string;
  charter: { check: string; prepare: string; agents: List<string>; unconfined: boolean };
  policy: { phases: List<string>; conditions: List<string> };
  strays: List<string>;
  checkout: object | null;
  reverted_by: string;
  timeline: List<{ at: string; text: string }>;
}

export interface Project {
  committed: boolean;
  check: string;
  prepare: string;
  routes: (Option & { outlook: string; checked_outlook: string })[];
}

export interface Account {
  id: string;
  title: string;
  obstacle: string;
}

export interface Gauge {
  name: string;
  percent: number | null;
  detail: string;
  tone: Tone;
}

export interface ChartColumn {
  name: string;
  title: string;
  values: number[];
  amount: string;
  amounts: string[];
}

export interface Usage {
  verdict: string;
  gauges: Gauge[];
  nothing: string;
  figures: List<{ name: string; value: string; detail: string }>;
  series: List<string>;
  columns: List<ChartColumn>;
  rankings: List<{ title: string; shares: { name: string; amount: string; percent: number }[] }>;
}

export interface App {
  dir: string;
  name: string;
  description: string;
  checked: string;
  check: { running: boolean; findings: List<{ message: string; fix: string }> } | null;
  preview: { state: "building" | "running" | "failed" | "stopped"; problem: string } | null;
}
