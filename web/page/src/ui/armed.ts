import { ref, watch, type Ref } from "vue";

/** A finger that is already on its way down lands within this many milliseconds. */
const reactionTime = 500;

/** It is false for a moment after the subject appears or changes, since a tap then was meant for something else. */
export function useArmed(subject: () => unknown): Ref<boolean> {
  const armed = ref(false);
  watch(
    subject,
    (_now, _before, onChange) => {
      armed.value = false;
      const timer = setTimeout(() => (armed.value = true), reactionTime);
      onChange(() => clearTimeout(timer));
    },
    { immediate: true },
  );
  return armed;
}
