import { onMounted, onScopeDispose, ref, type Ref } from "vue";

/**
 * Says whether part of a scrolling box is out of view, since a phone shows no scroll bar. It keeps a
 * line once the end is reached, so that nothing moves. It is "" while everything fits.
 */
export function useRestOf(box: Readonly<Ref<HTMLElement | null>>): Ref<string> {
  const words = ref("");

  function measure() {
    if (!box.value) return;
    const { scrollTop, scrollHeight, clientHeight } = box.value;
    const hidden = scrollHeight - clientHeight;
    if (hidden <= 1) words.value = "";
    else words.value = hidden - scrollTop > 1 ? "Scroll for more" : "That is all of it";
  }

  const sizes = new ResizeObserver(() => requestAnimationFrame(measure));
  onMounted(() => {
    sizes.observe(box.value!);
    box.value!.addEventListener("scroll", measure);
  });
  onScopeDispose(() => sizes.disconnect());
  return words;
}
