// `codex exec --json`. Items come whole, with no deltas.

import type { Transcript } from "../transcript.js";
import { asObject, asText, typeOf, type WireObject } from "../wire.js";
import { openWriter } from "../writer.js";
import { CodexItems } from "./codex-items.js";
import type { EventReader, Provider } from "./provider.js";

const ITEM_EVENT = /^item\.(started|updated|completed)$/;

function open(transcript: Transcript): EventReader {
  const chat = openWriter(transcript, {});
  const items = new CodexItems(transcript);
  /** An `error` line may only announce a retry. It is the cause of the end if nothing follows it. */
  let lastError: WireObject | undefined;

  function read(event: WireObject): void {
    const { type } = event;
    lastError = type === "error" ? event : undefined;
    if (type === "thread.started") {
      items.clear();
      transcript.begin();
      transcript.identify(event.thread_id);
    } else if (type === "turn.started") {
      transcript.begin();
    } else if (ITEM_EVENT.test(asText(type) ?? "")) {
      items.read(asObject(event.item), type === "item.completed");
    } else if (type === "error") {
      transcript.other(event);
    } else if (type === "turn.failed") {
      chat.fail(undefined, event);
    } else if (type === "turn.completed") {
      const usage = asObject(event.usage);
      chat.usage({
        inputTokens: usage.input_tokens,
        outputTokens: usage.output_tokens,
        cachedTokens: usage.cached_input_tokens,
        reasoningTokens: usage.reasoning_output_tokens,
        raw: usage,
      });
      transcript.keep(event, ["type", "usage"]);
      chat.finish();
    } else {
      transcript.noteUnread(typeOf(event));
    }
  }

  function end(): void {
    if (lastError) chat.fail(undefined, lastError);
  }

  return { read, end, outlivesErrors: () => !transcript.hasFinished };
}

export const codexExec: Provider = {
  recognises({ type, thread_id, item, error }) {
    if (type === "thread.started") return thread_id;
    if (type === "turn.failed") return error;
    return ITEM_EVENT.test(asText(type) ?? "") && asObject(item).type;
  },
  open,
};
