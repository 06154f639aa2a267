import { asObject, type WireObject } from "../wire.js";
import { defined, flaggedOutputText, type Turn, textOf } from "./turn.js";

export function toOllama({ parts, calls, results }: Turn): WireObject[] {
  const content = textOf(parts, "text");
  if (!content && calls.length === 0) return [];
  const toolCalls = calls.map(({ id, name, input, providerData }) =>
    defined({ id, ...providerData, function: { ...asObject(providerData?.function), name, arguments: input } }),
  );
  const answer = {
    role: "assistant",
    content,
    thinking: textOf(parts, "reasoning") || undefined,
    tool_calls: calls.length > 0 ? toolCalls : undefined,
  };
  const answers = results.map((result) => ({
    role: "tool",
    content: flaggedOutputText(result),
    tool_name: result.call.name,
    tool_call_id: result.call.id,
  }));
  return [answer, ...answers].map(defined);
}
