import { ref } from "vue";
import { messageOf } from "../gateway/api";

/** Runs one action at a time, and keeps why it failed. */
export function useAttempt() {
  const busy = ref(false);
  const problem = ref("");

  /** Resolves to whether the work was done. */
  async function attempt(work: () => Promise<unknown>): Promise<boolean> {
    if (busy.value) return false;
    busy.value = true;
    problem.value = "";
    try {
      await work();
      return true;
    } catch (thrown) {
      problem.value = messageOf(thrown);
      return false;
    } finally {
      busy.value = false;
    }
  }
  return { busy, problem, attempt };
}
