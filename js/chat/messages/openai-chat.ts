import type { Part, ToolCallPart } from "../types.js";
import { asList, asObject, asText, type WireObject } from "../wire.js";
import { argumentsOf, defined, flaggedOutputText, type Turn, textOf } from "./turn.js";

/** A server that gives its calls no ids still wants them in a request. */
const idOf = (call: ToolCallPart, calls: ToolCallPart[]): string => call.id ?? `call_${calls.indexOf(call)}`;

function callOf(call: ToolCallPart, id: string): WireObject {
  const { name, input } = call;
  const { arguments: _, function: named, ...kept } = call.providerData ?? {};
  if (kept.type === "custom") return { id, ...kept, custom: { name, input } };
  return { id, type: "function", ...kept, function: { ...asObject(named), name, arguments: argumentsOf(call) } };
}

/** Mistral takes its reasoning back as it gave it, among the content. */
function chunkOf(part: Part): WireObject | undefined {
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.type !== "reasoning") return undefined;
  return { type: "thinking", thinking: [{ type: "text", text: part.text }], ...part.providerData };
}

/** Reasoning goes back only to a server that sent some, and under the names that it used. */
function reasoningOf({ state, parts }: Turn): WireObject {
  const member = asText(state.providerData?.reasoningMember);
  const members: WireObject = {};
  if (member === "content") members.content = parts.flatMap((part) => chunkOf(part) ?? []);
  else if (member) members[member] = textOf(parts, "reasoning");
  for (const name of ["reasoning_details", "thinking_blocks"]) {
    const blocks = parts.flatMap((part) => asList(part.providerData?.[name]));
    if (blocks.length > 0) members[name] = blocks;
  }
  return members;
}

export function toOpenaiChat(turn: Turn): WireObject[] {
  const { state, parts, calls, results } = turn;
  const kept = turn.isLast ? state.providerData : undefined;
  const { audio, extra_content, reasoning_opaque, reasoning_text, provider_specific_fields } = kept ?? {};
  const text = textOf(parts, "text");
  const { thought_signatures } = asObject(provider_specific_fields);
  const audioId = asObject(audio).id;
  const refusal = textOf(parts, "refusal") || undefined;
  const [first] = calls;
  if (!(text || refusal || first || audioId)) return [];
  // The `functions` that came before tools have one call, with no id.
  const isLegacy = state.finishReason === "function_call" && first && !first.id;
  const answer = defined({
    role: "assistant",
    content: text || null,
    refusal,
    audio: audioId ? { id: audioId } : undefined,
    // The signatures of Gemini's compatible endpoint, of Copilot and of LiteLLM.
    extra_content,
    reasoning_opaque,
    reasoning_text,
    provider_specific_fields: thought_signatures && { thought_signatures },
    ...reasoningOf(turn),
    function_call: isLegacy ? { name: first.name, arguments: argumentsOf(first) } : undefined,
    tool_calls: first && !isLegacy ? calls.map((call) => callOf(call, idOf(call, calls))) : undefined,
  });
  const answers = results.map((result) => {
    const content = flaggedOutputText(result);
    if (isLegacy) return { role: "function", name: result.call.name, content };
    return { role: "tool", tool_call_id: idOf(result.call, calls), content };
  });
  return [answer, ...answers];
}
