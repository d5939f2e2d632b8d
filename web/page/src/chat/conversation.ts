import { ref, shallowRef, watch } from "vue";
import { get, withQuery } from "../gateway/api";
import { useLoad } from "../gateway/load";
import type { Chat, Message } from "../gateway/types";

/** Follows the newest messages of a session or a run, and keeps the earlier ones that have been read. */
export function useConversation(subject: string, search: () => string = () => "") {
  const path = (before?: string) => withQuery(`${subject}/chat`, { search: search(), before });
  const newest = useLoad<Chat>(path, { live: true, every: 3000, steady: true });
  const messages = shallowRef<Message[]>([]);
  /** Names the page before the first message, or is "" at the start. */
  const earlier = ref("");
  let belongsTo = "";

  /** A page that does not join on to what is held replaces it, so that no gap is hidden. */
  function takeNewest(chat?: Chat) {
    const page = chat?.messages ?? [];
    const owner = `${chat?.conversation} ${search()}`;
    const joint = owner === belongsTo ? messages.value.findIndex(({ id }) => id === page[0]?.id) : -1;
    belongsTo = owner;
    if (joint <= 0) earlier.value = chat?.earlier ?? "";
    messages.value = [...messages.value.slice(0, Math.max(joint, 0)), ...page];
  }
  watch(() => newest.data, takeNewest);

  async function readEarlier() {
    const before = earlier.value;
    const chat = await get<Chat>(path(before));
    if (before !== earlier.value) return;
    const held = new Set(messages.value.map(({ id }) => id));
    messages.value = [...(chat.messages ?? []).filter(({ id }) => !held.has(id)), ...messages.value];
    earlier.value = chat.earlier;
  }

  return { newest, messages, earlier, readEarlier };
}

export type Conversation = ReturnType<typeof useConversation>;
