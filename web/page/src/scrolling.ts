import type { Terminal } from "@xterm/xterm";

const slop = 12;

/** A swipe or the wheel goes to a program that asks for the mouse, and otherwise into the history. */
export function followScrolling(area: HTMLElement, terminal: Terminal, intoHistory: (by: number) => void): void {
  const programScrolls = () => terminal.modes.mouseTrackingMode !== "none";
  area.addEventListener("wheel", (event) => {
    if (programScrolls()) return;
    event.stopPropagation(); // xterm.js would send arrow keys, which a shell takes for its own history.
    if (event.deltaY < 0) intoHistory(0);
  }, { capture: true, passive: true });

  let last = 0;
  let scrolling = false;
  area.onpointerdown = (event) => {
    [last, scrolling] = [event.clientY, false];
    if (event.pointerType === "touch") area.setPointerCapture(event.pointerId); // The row under the finger may be redrawn.
  };
  area.onpointermove = ({ pointerType, clientX, clientY }) => {
    const moved = last - clientY;
    if (pointerType !== "touch") return;
    if (programScrolls() && Math.abs(moved) > 2 * slop) {
      terminal.element?.dispatchEvent(new WheelEvent("wheel", { deltaY: Math.sign(moved), deltaMode: WheelEvent.DOM_DELTA_LINE, clientX, clientY, cancelable: true }));
    } else if (!programScrolls() && (scrolling ||= moved < -slop)) intoHistory(moved);
    else return;
    last = clientY;
  };
  area.onclick = () => terminal.focus();
}
