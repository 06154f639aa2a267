import type { RecordsPlan } from "../engine/index.js";
import { badOption } from "./check.js";
import { grammarOf } from "./grammar.js";
import type { ParseOptions } from "./types.js";

/** The engine's plan for options that have passed `checkOptions`, but for what queries.ts adds. */
export function planOf(options: ParseOptions): RecordsPlan {
  const { format = "auto", sniff = true, meta = false, events, endMarker = "[DONE]", requireEnd } = options;
  if (requireEnd && endMarker === null) badOption("requireEnd", "needs an endMarker");
  return {
    ...grammarOf(options),
    format,
    sniff,
    positions: meta,
    eventFields: meta,
    textPayload: options.payload === "text",
    requireEnd,
    copyStrings: options.copyStrings,
    events: events && [...events],
    endMarker: endMarker ?? undefined,
  };
}
