import { watch } from "vue";
import { useRoute } from "vue-router";
import { listen, repeat } from "../ui/lifetime";
import { send } from "./api";

/** The helper believes a report for 45 seconds. */
const reportPause = 20_000;
const awayAfter = 60_000;

/** Tells the helper what the owner can see, so that their phone does not ring for that. */
export function reportLooking(): void {
  const route = useRoute();
  let touchedAt = Date.now();
  let told: string | undefined;

  function subject(): string {
    if (document.hidden || Date.now() - touchedAt > awayAfter) return "";
    if (route.path === "/" || route.path.startsWith("/ask/")) return "*";
    return String(route.params.id ?? "");
  }

  function report() {
    if (subject() === "" && told === "") return;
    told = subject();
    // It must outlive a page that is closing. If it is lost, the phone rings or the last report runs out.
    send("looking", { method: "POST", body: JSON.stringify({ subject: told }), keepalive: true }).catch(() => {});
  }

  function touched() {
    touchedAt = Date.now();
    if (subject() !== told) report();
  }

  listen(document, "pointerup", touched);
  listen(document, "keyup", touched);
  listen(document, "touchend", touched);
  listen(document, "visibilitychange", touched);
  watch(() => route.path, touched, { immediate: true });
  repeat(reportPause, report);
}
