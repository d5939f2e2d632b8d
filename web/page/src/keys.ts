import type { Terminal } from "@xterm/xterm";
import { button, el } from "./dom";

/** A key's face, its name, and what it sends: text, or with a leading @ the last letter of a cursor key's sequence. */
const keys = [
  ["Esc", "Esc", "\x1b"], ["Tab", "Tab", "\t"], ["Ctrl", "Ctrl", ""], ["Alt", "Alt", ""], ["←", "Left", "@D"], ["↓", "Down", "@B"], ["↑", "Up", "@A"], ["→", "Right", "@C"],
  ["^C", "^C, interrupt", "\x03"], ["⇧Tab", "⇧Tab, backwards", "\x1b[Z"], ...[..."|/-~"].map((mark) => [mark, mark, mark]),
  ["Home", "Home", "@H"], ["End", "End", "@F"], ["PgUp", "PgUp", "\x1b[5~"], ["PgDn", "PgDn", "\x1b[6~"],
];

/** The keys that a software keyboard lacks. Ctrl and Alt hold for the next key, from either. */
export class KeyStrip {
  readonly view = el("div", { class: "strip", role: "toolbar", "aria-label": "Extra keys" });
  private readonly modifiers = new Map<string, HTMLElement>();

  constructor(terminal: Terminal) {
    for (const [face, name, sends] of keys) {
      const key = Object.assign(button(face, () => (sends ? terminal.input(this.sequence(sends, terminal.modes.applicationCursorKeysMode)) : this.latch(name, !this.held(name)))), { ariaLabel: name });
      // Taking the focus would put the software keyboard away.
      key.onpointerdown = (event) => event.preventDefault();
      this.view.append(key);
      if (!sends) this.latch(name, false, key);
    }
  }

  private held = (name: string) => this.modifiers.get(name)?.ariaPressed === "true";

  private latch(name: string, on: boolean, key = this.modifiers.get(name)) {
    if (key) this.modifiers.set(name, Object.assign(key, { ariaPressed: String(on) }));
  }

  private take(): [ctrl: boolean, alt: boolean] {
    const taken: [boolean, boolean] = [this.held("Ctrl"), this.held("Alt")];
    for (const name of this.modifiers.keys()) this.latch(name, false);
    return taken;
  }

  private sequence(sends: string, application: boolean): string {
    if (sends[0] !== "@") return sends;
    const [ctrl, alt] = this.take();
    return (ctrl || alt ? `\x1b[1;${1 + 2 * Number(alt) + 4 * Number(ctrl)}` : application ? "\x1bO" : "\x1b[") + sends[1];
  }

  /** Applies what is held to one typed character. Anything longer is a paste, or the terminal's own report. */
  modify(typed: string): string {
    if (typed.length !== 1) return typed;
    const [ctrl, alt] = this.take();
    return (alt ? "\x1b" : "") + (ctrl && /[ @-_a-z]/.test(typed) ? String.fromCharCode(typed.charCodeAt(0) & 0x1f) : typed);
  }
}
