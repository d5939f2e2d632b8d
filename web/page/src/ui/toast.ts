import { shallowRef } from "vue";
import { messageOf } from "../gateway/api";

export const toast = shallowRef<{ text: string; tone?: string }>();

let timer: number | undefined;

function show(text: string, tone: string | undefined, milliseconds: number) {
  toast.value = { text, tone };
  clearTimeout(timer);
  timer = window.setTimeout(() => (toast.value = undefined), milliseconds);
}

export const say = (text: string) => show(text, undefined, 4000);

export const report = (thrown: unknown) => show(messageOf(thrown), "error", 9000);

export const copy = (text: string) => navigator.clipboard.writeText(text).then(() => say("Copied."), report);
