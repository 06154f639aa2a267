import type { ChatWriter } from "../types.js";

/** One provider may serve many chats, even at once, so what it remembers goes by their writers. */
export function oneForEachChat<Reader>(open: (chat: ChatWriter) => Reader): (chat: ChatWriter) => Reader {
  const readers = new WeakMap<ChatWriter, Reader>();
  return (chat) => {
    const reader = readers.get(chat) ?? open(chat);
    readers.set(chat, reader);
    return reader;
  };
}
