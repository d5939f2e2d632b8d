import { ref, watch } from "vue";
import type { Project } from "../gateway/types";

/** A run's two commands. A project's usual ones are filled in, and what the owner has typed stays. */
export function useCommands(project: () => Project | undefined) {
  const check = ref("");
  const prepare = ref("");
  let suggested = { check: "", prepare: "" };
  watch(project, (now) => {
    if (!now) return;
    if (check.value === suggested.check) check.value = now.check;
    if (prepare.value === suggested.prepare) prepare.value = now.prepare;
    suggested = now;
  });
  return { check, prepare };
}
