import { ref, watch } from "vue";

/** The choices that this browser remembers. */
export const fontSize = ref(Number(localStorage.getItem("font")) || 13);
export const screenReader = ref(localStorage.getItem("reader") === "on");

watch(fontSize, (size) => localStorage.setItem("font", String(size)));
watch(screenReader, (on) => localStorage.setItem("reader", on ? "on" : "off"));

export function stepFont(by: number): void {
  fontSize.value = Math.min(Math.max(fontSize.value + by, 8), 32);
}
