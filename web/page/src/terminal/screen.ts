import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal, type ITheme } from "@xterm/xterm";
import { onScopeDispose, watch } from "vue";
import type { Pane } from "../gateway/types";
import { addressPattern, offerLink } from "../text/links";
import { fontSize, screenReader } from "./preferences";

const font = '"JetBrains Mono", monospace';
const ansiNames = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];

// xterm.js makes style elements of its own, and the page's policy admits only those with its nonce.
const nonce = document.querySelector<HTMLElement>("link[nonce]")?.nonce;
const createElement = document.createElement.bind(document);
document.createElement = (tag: string) => Object.assign(createElement(tag), tag === "style" && { nonce });

function theme(): ITheme {
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(`--archy-${name}`).trim();
  const colours: Record<string, string> = {
    background: token("terminal-background"),
    foreground: token("terminal-foreground"),
    cursor: token("terminal-cursor"),
    selectionBackground: token("terminal-selection"),
  };
  for (const [i, name] of ansiNames.entries()) {
    colours[name.toLowerCase()] = token(`ansi-${i}`);
    colours[`bright${name}`] = token(`ansi-${i + 8}`);
  }
  return colours;
}

/** xterm.js in the window's colours, for as long as the calling component lives. No program can reach the clipboard. */
export function useScreen() {
  const terminal = new Terminal({
    allowProposedApi: true,
    scrollback: 0,
    fontFamily: font,
    fontSize: fontSize.value,
    screenReaderMode: screenReader.value,
    theme: theme(),
    linkHandler: { activate: (_, address) => offerLink(address) },
  });
  const fitter = new FitAddon();
  const sizes = new ResizeObserver(() => fitter.fit());
  let disposed = false;

  watch(screenReader, (on) => (terminal.options.screenReaderMode = on));
  watch(fontSize, (size) => {
    terminal.options.fontSize = size;
    fitter.fit();
  });
  onScopeDispose(() => {
    disposed = true;
    sizes.disconnect();
    // It may still have output to take in, and then a frame to draw.
    terminal.write("", () => requestAnimationFrame(() => setTimeout(() => terminal.dispose())));
  });

  /** Waits for the font, since cells are measured once. It resolves to false if the view was left meanwhile. */
  async function open(parent: HTMLElement): Promise<boolean> {
    await document.fonts.load(`13px ${font}`).catch(() => {}); // Another font will do.
    if (disposed) return false;
    terminal.loadAddon(fitter);
    terminal.loadAddon(new Unicode11Addon());
    terminal.unicode.activeVersion = "11";
    terminal.open(parent);
    fitter.fit();
    sizes.observe(parent);
    return true;
  }

  return { terminal, open };
}

export interface Cell {
  col: number;
  row: number;
}

export function cellAt(terminal: Terminal, { clientX, clientY }: MouseEvent): Cell {
  const { left, top, width, height } = terminal.element!.querySelector(".xterm-screen")!.getBoundingClientRect();
  return {
    col: Math.floor(((clientX - left) / width) * terminal.cols),
    row: Math.floor(((clientY - top) / height) * terminal.rows),
  };
}

/** Finds the web address at a cell. tmux does not say which rows wrap, so every full row is taken to. */
export function addressAt(terminal: Terminal, at: Cell, pane?: Pane): string | undefined {
  const { left, top, cols, rows } = pane ?? { left: 0, top: 0, cols: terminal.cols, rows: terminal.rows };
  let text = "";
  let index = -1;
  for (let row = top; row < top + rows; row++) {
    const line = terminal.buffer.active.getLine(row);
    for (let col = left; col < left + cols; col++) {
      if (row === at.row && col === at.col) index = text.length;
      const cell = line?.getCell(col);
      if (cell?.getWidth() !== 0) text += cell?.getChars() || " ";
    }
  }
  const found = [...text.matchAll(addressPattern)];
  return found.find((match) => match.index <= index && index < match.index + match[0].length)?.[0];
}
