import type { Terminal } from "@xterm/xterm";
import { button, el } from "./dom";

/** xterm's bit for each modifier. A control sequence carries their sum plus one. */
const shift = 1;
const alt = 2;
const ctrl = 4;

/** A key of the strip. It has one of text, cursor, number and modifier. */
interface Key {
  face: string;
  /** What a screen reader says, where the face will not do. */
  name?: string;
  text?: string;
  /** The last letter of a cursor key's sequence. */
  cursor?: string;
  /** The number in an editing key's sequence. */
  number?: number;
  modifier?: number;
}

const keys: Key[] = [
  { face: "Esc", text: "\x1b" },
  { face: "Tab", text: "\t" },
  { face: "Ctrl", modifier: ctrl },
  { face: "Alt", modifier: alt },
  { face: "←", name: "Left", cursor: "D" },
  { face: "↓", name: "Down", cursor: "B" },
  { face: "↑", name: "Up", cursor: "A" },
  { face: "→", name: "Right", cursor: "C" },
  { face: "^C", name: "^C, interrupt", text: "\x03" },
  { face: "⇧Tab", name: "⇧Tab, backwards", text: "\x1b[Z" },
  { face: "Line", name: "Line, a new one", text: "\n" },
  ...[..."|/-~"].map((mark) => ({ face: mark, text: mark })),
  { face: "Home", cursor: "H" },
  { face: "End", cursor: "F" },
  { face: "PgUp", number: 5 },
  { face: "PgDn", number: 6 },
];

/**
 * Spells out Shift+Enter and Ctrl+Enter, which xterm.js sends as a plain Enter. tmux passes them on
 * only to a program that understands them.
 */
export function modifiedEnter(event: KeyboardEvent): string | undefined {
  if (event.key !== "Enter" || event.altKey || event.isComposing) return undefined;
  const held = (event.shiftKey ? shift : 0) + (event.ctrlKey ? ctrl : 0);
  return held ? `\x1b[27;${held + 1};13~` : undefined;
}

/** The keys that a software keyboard lacks. Ctrl and Alt hold for the next key, from either. */
export class KeyStrip {
  readonly view = el("div", { class: "strip", role: "toolbar", "aria-label": "Extra keys" });
  private readonly modifiers = new Map<number, HTMLElement>();
  private held = 0;

  constructor(private readonly terminal: Terminal) {
    for (const key of keys) {
      const control = button(key.face, () => this.press(key));
      control.ariaLabel = key.name ?? key.face;
      // Taking the focus would put the software keyboard away.
      control.onpointerdown = (event) => event.preventDefault();
      this.view.append(control);
      if (key.modifier) this.modifiers.set(key.modifier, control);
    }
    this.release();
  }

  /** Lets go of Ctrl and Alt, and returns which were held. */
  release(): number {
    const held = this.held;
    this.hold(0);
    return held;
  }

  /** Applies what is held to one typed character. Anything longer is a paste, or the terminal's own report. */
  modify(typed: string): string {
    if ([...typed].length !== 1) return typed;
    const held = this.release();
    const hasControlCode = /[ @-_a-z]/.test(typed);
    const character = held & ctrl && hasControlCode ? String.fromCharCode(typed.charCodeAt(0) & 0x1f) : typed;
    return held & alt ? `\x1b${character}` : character;
  }

  private hold(held: number) {
    this.held = held;
    for (const [modifier, control] of this.modifiers) control.ariaPressed = String((held & modifier) !== 0);
  }

  private press(key: Key) {
    if (key.modifier) this.hold(this.held ^ key.modifier);
    else if (key.text?.length === 1) this.terminal.input(key.text); // It comes back through modify.
    else this.terminal.input(this.sequence(key, this.release()));
  }

  private sequence({ text, cursor, number }: Key, held: number): string {
    if (text) return text;
    if (number) return held ? `\x1b[${number};${held + 1}~` : `\x1b[${number}~`;
    if (held) return `\x1b[1;${held + 1}${cursor}`;
    return (this.terminal.modes.applicationCursorKeysMode ? "\x1bO" : "\x1b[") + cursor;
  }
}
