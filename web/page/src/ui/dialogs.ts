import { nextTick, shallowReactive, type Component } from "vue";
import ConfirmDialog from "./ConfirmDialog.vue";
import MenuDialog from "./MenuDialog.vue";

interface Dialog {
  key: number;
  component: Component;
  props: object;
}

export interface MenuItem {
  name: string;
  detail?: string;
  destructive?: boolean;
  current?: boolean;
  act(): unknown;
}

type PropsOf<Made> = Made extends new () => { $props: infer Props } ? Props : never;

/** The open dialogs, the front one last. Each emits "close". */
export const dialogs = shallowReactive<Dialog[]>([]);

let opened = 0;
/** What had the focus before the first dialog. It gets it back, so that typing goes on where it was. */
let opener: Element | null = null;

export function openDialog<Made extends Component>(component: Made, props: PropsOf<Made> & object): void {
  if (!document.querySelector("dialog")) opener = document.activeElement;
  dialogs.push({ key: opened++, component, props });
}

export async function closeDialog(dialog: Dialog): Promise<void> {
  const at = dialogs.indexOf(dialog);
  if (at < 0) return;
  dialogs.splice(at, 1);
  await nextTick();
  const unclaimed = dialogs.length === 0 && document.activeElement === document.body;
  if (unclaimed && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

export function closeAllDialogs(): void {
  dialogs.length = 0;
}

/** Entries that are false do not apply, and are left out. */
export function showMenu(title: string, entries: (MenuItem | false | undefined)[]): void {
  openDialog(MenuDialog, { title, items: entries.filter((entry) => !!entry) });
}

export function confirm(question: PropsOf<typeof ConfirmDialog>): void {
  openDialog(ConfirmDialog, question);
}
