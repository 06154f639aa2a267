import { ownMember } from "../draft.js";
import type { TextPart, ToolCallPart } from "../types.js";
import { asList, asObject, asObjects, type WireObject } from "../wire.js";
import { argumentsOf, defined, flaggedOutputText, type Turn, withoutLastReasoning } from "./turn.js";

const typeOf = (call: ToolCallPart): unknown => call.providerData?.type ?? "function_call";

function callItem(call: ToolCallPart): WireObject {
  const input = typeOf(call) === "function_call" ? { arguments: argumentsOf(call) } : { input: call.input };
  return { type: typeOf(call), call_id: call.id, name: call.name, ...call.providerData, ...input };
}

/** Adds a part to the item that it came in, which is the last one if their ids are the same. */
function addText(items: WireObject[], { type, text, providerData }: TextPart): void {
  const { annotations = [], logprobs, type: contentType, ...members } = providerData ?? {};
  // An item that was cut off has no id. Its text can go back as a plain message, but its reasoning cannot.
  if (!members.id) {
    if (type !== "reasoning" && text) items.push({ role: "assistant", content: text });
    return;
  }
  let item = items.at(-1);
  if (!item || item.id !== members.id) {
    item =
      type === "reasoning"
        ? { type, summary: [], ...members }
        : { type: "message", role: "assistant", status: "completed", ...members };
    items.push(item);
  }
  if (type === "text") append(item, "content", defined({ type: "output_text", text, annotations, logprobs }));
  else if (type === "refusal") append(item, "content", { type, refusal: text });
  else if (contentType) append(item, "content", { type: contentType, text });
  else if (text) append(item, "summary", { type: "summary_text", text });
}

function append(item: WireObject, list: string, member: WireObject): void {
  item[list] = [...asList(item[list]), member];
}

/** A response tells who made an item, or a chunk of a shell's output. A request has no such member. */
function withoutCreator({ created_by: _, ...item }: WireObject): WireObject {
  return item.type === "shell_call_output" ? { ...item, output: asObjects(item.output).map(withoutCreator) } : item;
}

export function toOpenaiResponses({ state, parts, results, decisions }: Turn): WireObject[] {
  const items: WireObject[] = [];
  for (const part of parts) {
    // A call that asked for approval goes back as the `other` part that it came with.
    if (part.type === "tool-call" && !part.approval) items.push(callItem(part));
    else if ("text" in part) addText(items, part);
    else if (part.type === "other" && asObject(part.raw).status !== "in_progress") items.push(asObject(part.raw));
  }
  for (const item of items) {
    const latest = ownMember(state.providerData?.encrypted_content, String(item.id));
    if (latest && item.type === "reasoning") item.encrypted_content = latest;
  }
  const outputs = results.map((result) =>
    defined({
      type: `${typeOf(result.call)}_output`,
      call_id: result.call.id,
      caller: result.call.providerData?.caller,
      output: flaggedOutputText(result),
    }),
  );
  const approvals = decisions.map(({ call, approved, reason }) =>
    defined({ type: "mcp_approval_response", approval_request_id: call.approval?.id, approve: approved, reason }),
  );
  return [...withoutLastReasoning(items, ["reasoning"]).map(withoutCreator), ...outputs, ...approvals];
}
