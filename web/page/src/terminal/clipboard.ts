import type { Terminal } from "@xterm/xterm";
import { confirm, openDialog } from "../ui/dialogs";
import TextDialog from "../ui/TextDialog.vue";

/** Leaves out control characters, which could end a bracketed paste, and asks before lines that could run at once. */
export function paste(terminal: Terminal, text: string): void {
  const plain = text.replace(/[^\P{Cc}\t\r\n]/gu, "");
  const send = async () => terminal.paste(plain);
  if (/[\r\n]/.test(plain))
    confirm({ title: "Paste several lines?", quote: plain.slice(0, 2000), verb: "Paste", send });
  else void send();
}

export async function pasteClipboard(terminal: Terminal): Promise<void> {
  try {
    paste(terminal, await navigator.clipboard.readText());
  } catch {
    openDialog(TextDialog, {
      title: "Paste",
      label: "This browser keeps its clipboard to itself. Paste the text here.",
      verb: "Send",
      multiline: true,
      send: async (text) => paste(terminal, text),
    });
  }
}
