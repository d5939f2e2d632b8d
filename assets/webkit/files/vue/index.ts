import { ref, shallowRef } from "vue";
import { RequestError } from "../request.js";

export { request, RequestError } from "../request.js";
export { default as ArchyAlert } from "./ArchyAlert.vue";
export { default as ArchyBadge } from "./ArchyBadge.vue";
export { default as ArchyButton } from "./ArchyButton.vue";
export { default as ArchyCard } from "./ArchyCard.vue";
export { default as ArchyDialog } from "./ArchyDialog.vue";
export { default as ArchyField } from "./ArchyField.vue";
export { default as ArchyPage } from "./ArchyPage.vue";
export { default as ArchyState } from "./ArchyState.vue";
export { default as ArchyToggle } from "./ArchyToggle.vue";

/** Follows requests, so that a view can show that one is under way or why it failed. */
export function useTask() {
  const busy = ref(false);
  const failure = shallowRef<RequestError>();
  async function run(work: () => Promise<unknown>): Promise<void> {
    busy.value = true;
    failure.value = undefined;
    try {
      await work();
    } catch (thrown) {
      failure.value = RequestError.from(thrown);
    } finally {
      busy.value = false;
    }
  }
  return { busy, failure, run };
}
