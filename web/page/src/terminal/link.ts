import { onScopeDispose } from "vue";
import { announceChange, inquire, isKind, messageOf } from "../gateway/api";
import { listen } from "../ui/lifetime";

/** The first three come and go by themselves. In the others, nothing happens until the owner acts. */
export type LinkState =
  "connecting" | "attached" | "reconnecting" | "elsewhere" | "taken" | "over" | "detached" | "failed";

interface Ends {
  size(): { cols: number; rows: number };
  /** Must call drawn once it has dealt with the bytes. */
  write(bytes: Uint8Array, drawn: () => void): void;
  changed(state: LinkState, message?: string): void;
}

const endings: Record<string, LinkState> = {
  InUse: "elsewhere",
  "taken-over": "taken",
  "session-over": "over",
  Conflict: "over",
  detached: "detached",
};
const passing = ["lost", "Offline", "Unavailable", "Denied"];
/** The gateway gives a sign of life every ten seconds. */
const silence = 25_000;
const frameBytes = 32 * 1024;
const acknowledgeBytes = 16 * 1024;

// A tab's name lets it replace its own attachment. It is stored only across a reload, because a
// duplicated tab gets a copy of the storage, and must not pass for this one.
const tab = sessionStorage.getItem("tab") ?? crypto.randomUUID();
sessionStorage.removeItem("tab");
addEventListener("pagehide", () => sessionStorage.setItem("tab", tab));
addEventListener("pageshow", () => sessionStorage.removeItem("tab"));

/** Keeps one session attached. Input goes only to a live connection, and is never kept or sent again. */
export class Link {
  private socket?: WebSocket;
  private state: LinkState = "connecting";
  private attempt = 0;
  private pause = 0;
  private timer?: number;
  private heard = Date.now();
  private disposed = false;

  /** It lasts as long as the calling component. */
  constructor(
    private readonly session: string,
    private readonly ends: Ends,
  ) {
    listen(document, "visibilitychange", () => this.wake());
    listen(window, "online", () => this.wake());
    listen(window, "offline", () => this.state === "attached" && this.ended("lost"));
    onScopeDispose(() => {
      this.disposed = true;
      this.drop();
    });
  }

  /** Timers stop while a tablet sleeps, so on waking the clock decides. */
  private wake() {
    const doubtful = this.state === "attached" && Date.now() - this.heard > silence / 2;
    if (!document.hidden && (doubtful || this.state === "reconnecting")) void this.connect();
  }

  /** Only the owner's own tap may pass takeover. It is not repeated if this attempt fails. */
  async connect(takeover = false): Promise<void> {
    if (this.disposed) return;
    this.drop();
    const attempt = this.attempt;
    this.become(this.state === "attached" || this.state === "reconnecting" ? "reconnecting" : "connecting");
    this.expectLife();
    try {
      const { grant } = await inquire<{ grant: string }>(`sessions/${this.session}/grant`, { takeover, tab });
      if (attempt === this.attempt) this.open(grant);
    } catch (thrown) {
      if (attempt === this.attempt) this.ended(isKind(thrown, ...passing) ? "lost" : "failed", messageOf(thrown));
    }
  }

  private open(grant: string) {
    const socket = new WebSocket(`wss://${location.host}/api/sessions/${this.session}/terminal`);
    this.socket = socket;
    let undeclared = 0;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(JSON.stringify({ grant, ...this.ends.size() }));
    socket.onclose = () => this.ended("lost");
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
      this.expectLife();
      if (typeof data !== "string") {
        return this.ends.write(new Uint8Array(data), () => {
          undeclared += data.byteLength;
          if (undeclared < acknowledgeBytes || socket !== this.socket) return;
          socket.send(JSON.stringify({ drawn: undeclared }));
          undeclared = 0;
        });
      }
      const { state, message } = JSON.parse(data) as { state: string; message?: string };
      if (state === "attached") {
        this.become("attached");
        this.resize();
      } else if (state === "alive") this.pause = 0;
      else this.ended(state, message);
    };
  }

  private expectLife() {
    this.heard = Date.now();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.ended("lost"), silence);
  }

  private ended(why: string, message?: string) {
    this.drop();
    if (why === "SignIn") return announceChange(); // The next read is refused, and says why.
    if (!passing.includes(why)) return this.become(endings[why] ?? "failed", message);
    this.become("reconnecting");
    this.pause = Math.min(Math.max(2 * this.pause, 250), 4000);
    this.timer = window.setTimeout(() => this.connect(), this.pause);
  }

  private drop() {
    this.attempt++;
    clearTimeout(this.timer);
    if (this.socket) Object.assign(this.socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.socket = undefined;
  }

  private become(state: LinkState, message?: string) {
    this.state = state;
    this.ends.changed(state, message);
  }

  send(bytes: Uint8Array<ArrayBuffer>): void {
    if (this.state !== "attached") return;
    for (let at = 0; at < bytes.length; at += frameBytes) this.socket?.send(bytes.subarray(at, at + frameBytes));
  }

  resize(): void {
    if (this.state === "attached") this.socket?.send(JSON.stringify(this.ends.size()));
  }
}
