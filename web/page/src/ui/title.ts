import { onScopeDispose, ref, watchEffect } from "vue";

/** What the tab's title says of the open screen. */
export const subtitle = ref("");

export function useSubtitle(text: () => string): void {
  watchEffect(() => (subtitle.value = text()), { flush: "post" });
  onScopeDispose(() => (subtitle.value = ""));
}
