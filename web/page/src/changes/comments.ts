import { computed } from "vue";
import { useLoad } from "../gateway/load";
import type { Comment, List } from "../gateway/types";

/** The comments of a session or a run that have not been sent. */
export function useComments(subject: string) {
  const loaded = useLoad<List<Comment>>(() => `${subject}/comments`, { live: true });
  return computed(() => loaded.data ?? []);
}

/** One file of one change, as its parts need it. */
export interface FileContext {
  /** The API's path of the session or the run. */
  subject: string;
  change: string;
  path: string;
  comments: Comment[];
  commentable: boolean;
}
