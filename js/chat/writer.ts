import { LivePart } from "./live-part.js";
import { providerError } from "./provider-error.js";
import { type Outcomes, outcomeOf } from "./providers/provider.js";
import type { ToolCall } from "./tool-call.js";
import type { Transcript } from "./transcript.js";
import type { DataPart, ToolResultPart } from "./types.js";
import { asText } from "./wire.js";

/**
 * What a `ChatWriter` is made of. It also serves the built-in providers whose events name their calls by id. Those pass
 * on members that they have not checked, and add to the parts that they get back.
 */
export function openWriter(transcript: Transcript, outcomes: Outcomes) {
  const { calls, list } = transcript;
  const results = new Map<unknown, LivePart<ToolResultPart>>();
  const data = new Map<unknown, LivePart<DataPart>>();
  const dataKey = (name: unknown, id: unknown): string | undefined => asText(id) && `${asText(name)} ${id}`;
  for (const live of transcript.inherited) {
    const { part } = live;
    if (part.type === "tool-result") results.set(part.id, live as LivePart<ToolResultPart>);
    if (part.type === "data") data.set(dataKey(part.name, part.providerData?.id), live as LivePart<DataPart>);
  }

  function newCall(id: unknown, name?: unknown): ToolCall {
    results.delete(id);
    return transcript.toolCall(id, name);
  }

  /** Input for a call that never began is kept, in a call that has no name and so is never complete. */
  const callOf = (id: unknown): ToolCall => calls.find(asText(id)) ?? newCall(id);

  return {
    callOf,
    newCall,
    text: (piece: unknown) => transcript.flow("text", piece),
    reasoning: (piece: unknown) => transcript.flow("reasoning", piece),

    toolCall(id: unknown, name: unknown): ToolCall {
      const known = calls.find(id);
      // A backend may announce a call again once it is approved. Any other id that comes again is a new call's.
      if (known?.part.status === "needs-approval") return known.restart();
      return known && !known.isOver ? known.identify(id, name) : newCall(id, name);
    },

    toolInput(id: unknown, piece: unknown): void {
      if (typeof piece === "object") callOf(id).settle(piece);
      else callOf(id).push(piece);
    },

    toolEnd: (id: unknown): void => calls.find(id)?.finish(),

    /** A later result for a call replaces an earlier one, which was its progress. */
    toolResult(id: unknown, output: unknown, isError = false): LivePart<ToolResultPart> {
      const earlier = results.get(id);
      if (earlier?.isShown) {
        transcript.answer(id);
        return earlier.show({ output, isError });
      }
      const result = transcript.toolResult(id, output, isError);
      results.set(id, result);
      return result;
    },

    data(name: unknown, value: unknown, id?: unknown): LivePart<DataPart> {
      const key = dataKey(name, id);
      const earlier = key ? data.get(key) : undefined;
      if (earlier?.isShown) return earlier.show({ value });
      const live = new LivePart<DataPart>(list, { type: "data", name: asText(name) ?? "", value }).show();
      data.set(key, live);
      return live.keep({ id });
    },

    usage: (counts: Parameters<Transcript["usage"]>[0]): void => transcript.usage(counts),

    finish(reason?: unknown): void {
      const outcome = outcomeOf(outcomes, reason);
      const isOrderly = outcome === "stop" || outcome === "tool-calls";
      // The provisional protocols end each call themselves, so one that is still open and blank has lost its arguments.
      transcript.finish(reason, outcome, !isOrderly || calls.areProvisional);
    },

    fail(message: unknown, body?: unknown): never {
      throw providerError(body ?? message, message);
    },
  };
}

export type Writer = ReturnType<typeof openWriter>;
