import { ref, watch, type Ref } from "vue";

const prefix = "kept:";

export const kept = (name: string) => localStorage.getItem(prefix + name) ?? "";

/** Text that outlasts leaving its screen, and a reload. Emptying it forgets it. */
export function useKept(name: string): Ref<string> {
  const text = ref(kept(name));
  watch(text, (now) => keep(name, now), { flush: "sync" });
  return text;
}

/** Changes what is kept under a name, also once its component has gone. */
export function keep(name: string, text: string): void {
  try {
    if (text) localStorage.setItem(prefix + name, text);
    else localStorage.removeItem(prefix + name);
  } catch {
    // The storage is full. The text is still in its field.
  }
}

export function forgetKept(): void {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(prefix)) localStorage.removeItem(key);
  }
}
