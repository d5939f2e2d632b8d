import type { Terminal } from "@xterm/xterm";
import { ref } from "vue";

/** xterm's bit for each modifier. A control sequence carries their sum plus one. */
const shift = 1;
const alt = 2;
const ctrl = 4;

/** A key of the strip. It has one of text, cursor, number and modifier. */
export interface Key {
  face: string;
  /** What a screen reader says, where the face will not do. */
  name?: string;
  text?: string;
  /** The last letter of a cursor key's sequence. */
  cursor?: string;
  /** The number in an editing key's sequence. */
  number?: number;
  modifier?: number;
  repeats?: boolean;
}

/** The first eight fit a phone without scrolling. */
export const keys: Key[] = [
  { face: "Esc", text: "\x1b" },
  { face: "Tab", text: "\t" },
  { face: "Ctrl", modifier: ctrl },
  { face: "^C", name: "^C, interrupt", text: "\x03" },
  { face: "↑", name: "Up", cursor: "A", repeats: true },
  { face: "↓", name: "Down", cursor: "B", repeats: true },
  { face: "←", name: "Left", cursor: "D", repeats: true },
  { face: "→", name: "Right", cursor: "C", repeats: true },
  { face: "Alt", modifier: alt },
  { face: "⇧Tab", name: "⇧Tab, backwards", text: "\x1b[Z" },
  { face: "Line", name: "Line, a new one", text: "\n" },
  ...[..."|/-~"].map((mark) => ({ face: mark, text: mark })),
  { face: "Home", cursor: "H" },
  { face: "End", cursor: "F" },
  { face: "PgUp", number: 5, repeats: true },
  { face: "PgDn", number: 6, repeats: true },
];

/** The characters that xterm gives a control code beyond those of its rule, which keeps the low five bits. */
const controlCodes: Record<string, string> = {
  "/": "\x1f",
  "-": "\x1f",
  "?": "\x7f",
  "2": "\x00",
  "3": "\x1b",
  "4": "\x1c",
  "5": "\x1d",
  "6": "\x1e",
  "7": "\x1f",
  "8": "\x7f",
  "\x7f": "\b",
};

function withControl(character: string): string {
  if (/[ @-~]/.test(character)) return String.fromCharCode(character.charCodeAt(0) & 0x1f);
  return controlCodes[character] ?? character;
}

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
export class Keyboard {
  readonly held = ref(0);
  /** The word that a software keyboard is composing, which xterm.js has not sent. */
  private composing = "";

  constructor(private readonly terminal: Terminal) {}

  /** Call it once the terminal is open. */
  followComposition(): void {
    const area = this.terminal.textarea!;
    area.addEventListener("compositionend", () => (this.composing = ""));
    area.addEventListener("compositionupdate", ({ data }) => {
      this.composing = data;
      // A letter that follows Ctrl or Alt is a key, and not the start of a word.
      if (this.held.value) setTimeout(() => this.finishWord());
    });
  }

  /** Sends the word that is being composed, so that what follows it on screen follows it to the program too. */
  finishWord(): void {
    const word = this.composing;
    if (!word) return;
    this.composing = "";
    // Losing the focus is what ends a composition. xterm.js then finds its field empty, and sends nothing.
    const area = this.terminal.textarea!;
    area.blur();
    area.value = "";
    area.focus();
    this.terminal.input(word);
  }

  /** Lets go of Ctrl and Alt, and returns which were held. */
  release(): number {
    const held = this.held.value;
    this.held.value = 0;
    return held;
  }

  /** Applies what is held to one typed character. Anything longer is a paste, or the terminal's own report. */
  modify(typed: string): string {
    if ([...typed].length !== 1) return typed;
    const held = this.release();
    const character = held & ctrl ? withControl(typed) : typed;
    return held & alt ? `\x1b${character}` : character;
  }

  press(key: Key): void {
    this.finishWord();
    if (key.modifier) this.held.value ^= key.modifier;
    else if (key.text?.length === 1)
      this.terminal.input(key.text); // It comes back through modify.
    else this.terminal.input(this.sequence(key, this.release()));
  }

  private sequence({ text, cursor, number }: Key, held: number): string {
    if (text) return text;
    if (number) return held ? `\x1b[${number};${held + 1}~` : `\x1b[${number}~`;
    if (held) return `\x1b[1;${held + 1}${cursor}`;
    return (this.terminal.modes.applicationCursorKeysMode ? "\x1bO" : "\x1b[") + cursor;
  }
}
