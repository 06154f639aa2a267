import type { Part } from "../types.js";
import { asObject, type WireObject } from "../wire.js";
import { defined, outputText, type Turn, withoutLastReasoning } from "./turn.js";

/** Anthropic refuses empty text, and thinking that lacks its signature. */
function blockOf(part: Part): WireObject | undefined {
  const kept = part.providerData;
  switch (part.type) {
    case "text":
      return part.text ? { type: "text", text: part.text, ...kept } : undefined;
    case "reasoning":
      if (kept?.type === "redacted_thinking") return kept;
      return kept?.signature ? { type: "thinking", thinking: part.text, ...kept } : undefined;
    case "tool-call":
      return { type: "tool_use", id: part.id, name: part.name, input: part.input, ...kept };
    case "tool-result":
      return { type: "tool_result", tool_use_id: part.id, content: part.output, ...kept };
    case "other":
      return asObject(part.raw);
    default:
      return undefined;
  }
}

/** What a model thought before it declined, and another took over, must be left out. */
function withoutDeclinedThoughts(blocks: WireObject[]): WireObject[] {
  const fallbackAt = blocks.findLastIndex(({ type }) => type === "fallback");
  const thoughts: unknown[] = ["thinking", "redacted_thinking", "connector_text"];
  return blocks.filter(({ type }, at) => at > fallbackAt || !thoughts.includes(type));
}

export function toAnthropic({ parts, results }: Turn): WireObject[] {
  const blocks = withoutDeclinedThoughts(parts.map(blockOf).filter((block) => block !== undefined));
  const answers = results.map((result) =>
    defined({
      type: "tool_result",
      tool_use_id: result.call.id,
      toolset_name: result.call.providerData?.toolset_name,
      content: outputText(result),
      is_error: result.isError || undefined,
    }),
  );
  const messages = [
    { role: "assistant", content: withoutLastReasoning(blocks, ["thinking", "redacted_thinking"]) },
    { role: "user", content: answers },
  ];
  return messages.filter(({ content }) => content.length > 0);
}
