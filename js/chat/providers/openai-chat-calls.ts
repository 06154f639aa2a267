// The tool calls of Chat Completions, whose pieces each compatible server numbers and cuts in its own way.

import { isString } from "../../options/check.js";
import type { ToolCall } from "../tool-call.js";
import type { Transcript } from "../transcript.js";
import { asObject, asText, type WireObject } from "../wire.js";

/** What some servers send as the arguments when a call starts, before the real ones. */
const isPlaceholder = (text: string): boolean => text.trim() === "{}";

interface OpenCall {
  call: ToolCall;
  lastPiece: string;
  /** Each piece so far has begun with the one before, so the server may be repeating all the arguments every time. */
  mayRepeat: boolean;
  /** It is: the pieces were not JSON when joined. */
  repeats: boolean;
}

/** Pieces are joined unless that breaks the JSON, since `{"a":` may rightly be followed by `{"a":1}}`. */
function pushPiece(open: OpenCall, piece: string): void {
  open.mayRepeat &&= piece.startsWith(open.lastPiece);
  open.lastPiece = piece;
  if (open.repeats && open.mayRepeat) {
    open.call.settle(piece);
    return;
  }
  open.call.push(piece, (before) => {
    if (!before) return false;
    open.repeats = open.mayRepeat;
    return open.repeats || piece.startsWith(before) || isPlaceholder(before);
  });
}

/** A name may come in fragments, or again with every piece. */
function joinName(before: string, piece: unknown): string {
  const name = asText(piece) ?? "";
  return name.startsWith(before) ? name : before + name;
}

/** Whether a name is that of the next call, and no fragment of this one's. */
const follows = (call: ToolCall, name: unknown): boolean => call.isWhole && name !== call.part.name;

export class ChatCalls {
  readonly #transcript: Transcript;
  readonly #byIndex = new Map<unknown, OpenCall>();
  #last: OpenCall | undefined;
  #unfinished: ToolCall[] = [];

  constructor(transcript: Transcript) {
    this.#transcript = transcript;
  }

  read(piece: WireObject): void {
    const { index, id, custom } = piece;
    const { name, arguments: json, input: text, ...rest } = asObject(custom ?? piece.function);
    if (piece.type !== "function" && piece.type !== "custom") this.#transcript.noteUnread(piece.type);
    const known = this.#find(index, id, name);
    const open = known ?? this.#start(index, id, name);
    const { call } = open;
    call.identify(id, open === known ? joinName(call.part.name, name) : name);
    call.keep({ ...piece, function: rest }, ["index", "id", "type", "custom"], "merge");
    if (custom) call.useFreeText().keep({ type: "custom" }).push(text);
    else if (!isString(json)) call.settle(json);
    else if (json) pushPiece(open, json);
  }

  finish(wereStopped: boolean): void {
    for (const call of this.#unfinished.splice(0)) {
      call.finish(wereStopped);
      call.keepSpelling("arguments");
    }
  }

  /** Some servers give every call the same index, or none. Then a name starts a call, unless the id is the same. */
  #find(index: unknown, id: unknown, name: unknown): OpenCall | undefined {
    const hasIndex = typeof index === "number";
    const open = hasIndex ? this.#byIndex.get(index) : this.#last;
    const isAnother =
      name && open?.call.part.name && (id ? id !== open.call.part.id : !hasIndex || follows(open.call, name));
    return isAnother ? undefined : open;
  }

  #start(index: unknown, id: unknown, name: unknown): OpenCall {
    const before = this.#last?.call;
    if (before?.isWhole && before.part.name && !isPlaceholder(before.text)) before.finish();
    // Some servers give a finish reason after each call.
    this.#transcript.resume();
    const call = this.#transcript.toolCall(id, name);
    this.#last = { call, lastPiece: "", mayRepeat: true, repeats: false };
    this.#byIndex.set(index, this.#last);
    this.#unfinished.push(call);
    return this.#last;
  }
}
