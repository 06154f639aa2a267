// A user's function as a provider.

import { badOption, isString } from "../../options/check.js";
import { isErrorEvent, providerError } from "../provider-error.js";
import type { Transcript } from "../transcript.js";
import type { ChatWriter, ProviderFunction } from "../types.js";
import { asObject, isEmpty } from "../wire.js";
import { openWriter } from "../writer.js";
import { AI_SDK_OUTCOMES } from "./ai-sdk.js";
import { ANTHROPIC_OUTCOMES } from "./anthropic-blocks.js";
import { GEMINI_OUTCOMES } from "./gemini.js";
import { OPENAI_OUTCOMES } from "./openai-chat.js";
import type { Outcomes, ValueReader } from "./provider.js";

const BEDROCK_OUTCOMES: Outcomes = { content_filtered: "refusal", guardrail_intervened: "refusal" };

/** Anything else would be dropped in silence, and the answer would look finished without it. */
function checkPiece(piece: unknown): unknown {
  if (isString(piece) || piece === undefined || piece === null) return piece;
  throw new TypeError("chat.text and chat.reasoning take a string.");
}

export function openFunction(transcript: Transcript, provider: ProviderFunction): ValueReader {
  // A backend often passes on its vendor's finish reason.
  const outcomes = {
    ...OPENAI_OUTCOMES,
    ...ANTHROPIC_OUTCOMES,
    ...GEMINI_OUTCOMES,
    ...AI_SDK_OUTCOMES,
    ...BEDROCK_OUTCOMES,
  };
  const { callOf, newCall: _, ...writer } = openWriter(transcript, outcomes);
  const { list } = transcript;
  /** The finish reason at the end of the body, or `false` if that is no ending. */
  let bodyEnding: string | undefined | false = false;
  const chat: ChatWriter = {
    ...writer,
    text: (piece) => writer.text(checkPiece(piece)),
    reasoning: (piece) => writer.reasoning(checkPiece(piece)),
    toolCall(id, name, options) {
      const call = writer.toolCall(id, name);
      if (options?.providerExecuted) call.markProviderExecuted();
    },
    toolApproval: (id, approval) => callOf(id).noteApproval(approval.id, approval.approved, approval.reason),
    step() {
      list.namesSteps = true;
      transcript.begin();
      transcript.startStep();
    },
    unread: (type) => transcript.noteUnread(type),
    endsWithBody(reason) {
      bodyEnding = reason;
    },
  };

  /** A function that has written nothing has probably misread every event. */
  function finish(reason?: string): void {
    if (!transcript.isEmpty || reason) writer.finish(reason);
  }

  return {
    read(event, name) {
      const partsBefore = list.length;
      const returned: unknown = provider(event, chat, name);
      if (returned instanceof Promise) badOption("provider", "must be synchronous");
      // An error that the function passes over must not look like a finished answer.
      if (list.length === partsBefore && (name === "error" || isErrorEvent(event))) throw providerError(event);
    },
    // A function with no parameter for the event's name takes that from the item, as `({ event, value }, chat)`.
    fromMeta: (item) => (provider.length < 3 ? { ...asObject(item.value), ...item } : undefined),
    endMarker: () => finish(bodyEnding || undefined),
    end() {
      if (bodyEnding === false) return;
      // Nothing tells a call that has no arguments from one whose body was closed before they came.
      for (const call of transcript.calls.ofTurn) if (call.isBlank && isEmpty(call.part.input)) call.finish(true);
      finish(bodyEnding);
    },
  };
}
