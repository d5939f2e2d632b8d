import { api } from "./api";
import { el, fill, iconButton, say, textInput, type Child } from "./dom";

const maxMatches = 2000;

/** The pane's history as plain text, which the browser scrolls, selects and reads aloud by itself. */
export class History {
  private readonly text = el("pre", { tabindex: "0", role: "region", "aria-label": "History" });
  private readonly query = Object.assign(textInput("", "search"), { className: "archy-input", placeholder: "Search", ariaLabel: "Search the history" });
  private readonly tally = el("small", { role: "status" });
  private whole = "";
  private matches: HTMLElement[] = [];
  private at = 0;

  readonly view = el("section", { class: "history", hidden: "" },
    el("div", { class: "bar" }, this.query, this.tally, iconButton("Earlier match", "up", () => this.step(-1)), iconButton("Later match", "down", () => this.step(1)),
      iconButton("Back to the live screen", "close", () => this.close())), this.text);

  constructor(private readonly session: string, private readonly closed: () => void) {
    this.query.oninput = () => this.search();
    this.query.addEventListener("keydown", ({ key, shiftKey }) => key === "Enter" && this.step(shiftKey ? 1 : -1));
    this.view.addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
  }

  async open(fontSize: number, searching: boolean): Promise<void> {
    if (!this.view.hidden) return searching ? this.query.focus() : undefined;
    this.view.hidden = false;
    this.text.style.fontSize = `${fontSize}px`;
    fill(this.text, "Loading…");
    (searching ? this.query : this.text).focus();
    try {
      this.whole = await api<string>(`sessions/${this.session}/history`);
      this.search();
    } catch (thrown) {
      this.close();
      say(thrown);
    }
  }

  /** Moves it for a finger that landed on the live screen. */
  scroll(by: number): void {
    this.text.scrollTop += by;
  }

  close(): void {
    if (this.view.hidden) return;
    this.view.hidden = true;
    this.whole = this.query.value = this.text.textContent = "";
    this.closed();
  }

  private search() {
    const wanted = new RegExp(this.query.value.replace(/[^\w\s]/g, "\\$&"), "gi");
    const pieces: Child[] = [];
    let from = 0;
    this.matches = [];
    for (const { 0: found, index } of this.query.value ? [...this.whole.matchAll(wanted)].slice(-maxMatches) : []) {
      this.matches.push(el("mark", {}, found));
      pieces.push(this.whole.slice(from, index), this.matches.at(-1));
      from = index + found.length;
    }
    fill(this.text, ...pieces, this.whole.slice(from)).scrollTop = this.text.scrollHeight;
    this.at = 0;
    this.step(-1);
  }

  private step(by: number) {
    const count = this.matches.length;
    this.matches[this.at]?.classList.remove("current");
    this.at = (this.at + by + count) % Math.max(count, 1);
    this.matches[this.at]?.classList.add("current");
    this.matches[this.at]?.scrollIntoView({ block: "center" });
    this.tally.textContent = !this.query.value ? "" : count ? `${this.at + 1} of ${count}` : "None";
  }
}
