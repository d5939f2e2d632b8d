import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal, type ITheme } from "@xterm/xterm";
import { ask, el } from "./dom";

const font = '"JetBrains Mono", monospace';
const ansiNames = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];

// xterm.js makes style elements of its own, and the page's policy admits only those with its nonce.
const nonce = document.querySelector<HTMLElement>("link[nonce]")?.nonce;
const createElement = document.createElement.bind(document);
document.createElement = (tag: string) => Object.assign(createElement(tag), tag === "style" && { nonce });

function theme(): ITheme {
  const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--archy-${name}`).trim();
  return {
    background: token("terminal-background"), foreground: token("terminal-foreground"), cursor: token("terminal-cursor"), selectionBackground: token("terminal-selection"),
    ...Object.fromEntries(ansiNames.flatMap((name, i) => [[name.toLowerCase(), token(`ansi-${i}`)], [`bright${name}`, token(`ansi-${i + 8}`)]])),
  };
}

/** A link's text may hide where it leads, so the owner sees that first. */
function offerLink(_: MouseEvent, address: string) {
  ask("Open this link?", [el("pre", {}, address)], "Open", async () => void open(address, "_blank", "noopener,noreferrer"));
}

/** xterm.js, in the window's colours, with the choices that this browser remembers. No program can reach the clipboard through it. */
export class Screen {
  readonly terminal = new Terminal({
    allowProposedApi: true, scrollback: 0, fontFamily: font, theme: theme(), linkHandler: { activate: offerLink },
    fontSize: Number(localStorage.getItem("font")) || 13, screenReaderMode: localStorage.getItem("reader") === "on",
  });
  private readonly fitter = new FitAddon();

  /** Waits for the font, since cells are measured once. */
  async open(parent: HTMLElement, signal: AbortSignal): Promise<void> {
    await document.fonts.load(`13px ${font}`).catch(() => {});
    signal.throwIfAborted();
    this.terminal.loadAddon(this.fitter);
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    this.terminal.open(parent);
    this.fitter.fit();
    const sizes = new ResizeObserver(() => this.fitter.fit());
    sizes.observe(parent);
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      setTimeout(() => this.terminal.dispose(), 100); // It may have a frame on the way.
    });
  }

  stepFont(by: number): void {
    const size = Math.min(Math.max((this.terminal.options.fontSize ?? 13) + by, 8), 32);
    localStorage.setItem("font", String((this.terminal.options.fontSize = size)));
    this.fitter.fit();
  }

  get readable(): boolean {
    return this.terminal.options.screenReaderMode ?? false;
  }

  set readable(on: boolean) {
    localStorage.setItem("reader", (this.terminal.options.screenReaderMode = on) ? "on" : "off");
  }

  /** Leaves out control characters, which could end a bracketed paste, and asks before lines that could run at once. */
  paste(text: string): void {
    const plain = text.replace(/[^\P{Cc}\t\r\n]/gu, "");
    const send = async () => this.terminal.paste(plain);
    if (/[\r\n]/.test(plain)) ask("Paste several lines?", [el("pre", { class: "excerpt", tabindex: "0" }, plain.slice(0, 2000))], "Paste", send);
    else void send();
  }
}
