import type { Terminal } from "@xterm/xterm";

/** How far a finger may wander, in pixels, and still have tapped. */
const slop = 12;
/** How far a finger travels for one notch of the wheel, in pixels. */
const notchPixels = 24;
/** An answer about the pane serves until scrolling has paused for this many milliseconds. */
const pause = 400;

interface Targets {
  /** Asks whether the active pane has a pager or an editor, which arrow keys scroll. */
  scrollsByArrows(): Promise<boolean>;
  /** Says whether an agent has the keys. It scrolls by one row for a notch, and others by several. */
  agentHasKeys(): boolean;
  /** Sends keys as they are, whatever the key strip holds. */
  send(keys: string): void;
  intoHistory(pixels: number): void;
}

/**
 * A swipe or the wheel goes to a program that asks for the mouse, as arrow keys to a pager or an
 * editor, and otherwise into the history.
 */
export function followScrolling(area: HTMLElement, terminal: Terminal, targets: Targets): void {
  const programHasMouse = () => terminal.modes.mouseTrackingMode !== "none";
  const rowHeight = () => area.clientHeight / terminal.rows;

  let byArrows: Promise<boolean> | undefined;
  let lastScroll = 0;
  let remainder = 0;
  let inHistory = false;
  terminal.onData(() => (byArrows = undefined)); // A key may have quit the pager.

  /** Scrolls towards the end by some pixels, which are negative towards the start. */
  async function scroll(pixels: number) {
    if (!byArrows || Date.now() - lastScroll > pause) {
      byArrows = targets.scrollsByArrows().catch(() => false);
      remainder = 0;
    }
    lastScroll = Date.now();
    const asked = byArrows;
    if (!(await asked)) {
      inHistory ||= pixels < 0;
      if (inHistory) targets.intoHistory(pixels);
      return;
    }
    if (asked !== byArrows) return;
    remainder += pixels;
    const rows = Math.trunc(remainder / rowHeight());
    remainder -= rows * rowHeight();
    const arrow = (terminal.modes.applicationCursorKeysMode ? "\x1bO" : "\x1b[") + (rows < 0 ? "A" : "B");
    targets.send(arrow.repeat(Math.abs(rows)));
  }

  area.addEventListener(
    "wheel",
    (event) => {
      if (programHasMouse()) return;
      event.stopPropagation(); // xterm.js would send arrow keys to any program, a shell included.
      inHistory = false;
      void scroll(event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * rowHeight());
    },
    { capture: true, passive: true },
  );

  let lastY = 0;
  let swiping = false;
  area.onpointerdown = (event) => {
    lastY = event.clientY;
    swiping = false;
    inHistory = false;
    // The row under the finger may be redrawn.
    if (event.pointerType === "touch") area.setPointerCapture(event.pointerId);
  };
  area.onpointermove = ({ pointerType, clientX, clientY }) => {
    const moved = lastY - clientY;
    swiping ||= Math.abs(moved) > slop;
    if (pointerType !== "touch" || !swiping) return;
    if (!programHasMouse()) {
      lastY = clientY;
      void scroll(moved);
      return;
    }
    const step = targets.agentHasKeys() ? rowHeight() : notchPixels;
    const notches = Math.trunc(moved / step);
    lastY -= notches * step;
    const notch = { deltaY: Math.sign(notches), deltaMode: WheelEvent.DOM_DELTA_LINE, clientX, clientY };
    for (let sent = 0; sent < Math.abs(notches); sent++) {
      terminal.element?.dispatchEvent(new WheelEvent("wheel", { ...notch, cancelable: true }));
    }
  };
}
