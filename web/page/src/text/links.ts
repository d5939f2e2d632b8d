import { confirm } from "../ui/dialogs";

/** Finds web addresses in plain text, without the punctuation that may follow one. */
export const addressPattern = /https?:\/\/[^\s<>"'`│]*[^\s<>"'`│.,;:!?)\]}]/g;

/** A link's text may hide where it leads, so the owner sees that first. */
export function offerLink(address: string): void {
  if (!/^https?:\/\//i.test(address)) return;
  const send = async () => open(address, "_blank", "noopener,noreferrer");
  confirm({ title: "Open this link?", quote: address, verb: "Open", send });
}
