// A state holds a part's text so far, not how it grew. Cutting the new end off that text would copy all of it for every
// token, and the text of a call's arguments is not in a state at all. So `toResponse` follows a trail beside each part.

import type { ChatState, Part } from "./types.js";

export interface Trail {
  /** The same for every version of one part. `isOpen`: its provider has started it, and will say when it ends. */
  key: { isOpen?: boolean };
  /** Only ever appended to. A text that is rewritten gets a new list. */
  pieces: readonly string[];
  /** How many of the pieces this version holds. */
  count: number;
}

export const trails = /* @__PURE__ */ new WeakMap<Part, Trail>();

/** For each state of an answer that goes on `from` another, that other. A client has its parts already. */
export const origins = /* @__PURE__ */ new WeakMap<ChatState, ChatState>();

/** The text that a part's trail has gained, or `undefined` if it was rewritten or has no trail. */
export function gained(before: Trail | undefined, now: Trail | undefined): string | undefined {
  if (!now || (before && before.count > 0 && before.pieces !== now.pieces)) return undefined;
  return now.pieces.slice(before?.count ?? 0, now.count).join("");
}
