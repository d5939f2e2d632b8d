import type { MenuItem } from "../ui/dialogs";

/** What one of a session's tabs may add to the header. */
export interface SessionView {
  /** A few words on how it stands. */
  status?: string;
  /** The title that its program has set. */
  programTitle?: string;
  search?(): void;
  menu?(): (MenuItem | false)[];
}
