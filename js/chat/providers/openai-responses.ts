// OpenAI's Responses. Items go by `output_index`, since Copilot changes their ids on every event.

import type { LivePart, LiveText } from "../live-part.js";
import { providerError } from "../provider-error.js";
import type { ToolCall } from "../tool-call.js";
import type { Transcript } from "../transcript.js";
import type { OtherPart, TextType } from "../types.js";
import { asObject, asObjects, asText, isEmpty, typeOf, type WireObject } from "../wire.js";
import { OPENAI_OUTCOMES } from "./openai-chat.js";
import { isHostedSearch, isKnownEvent, OTHER_ITEMS } from "./openai-responses-types.js";
import { type EventReader, entry, outcomeOf, type Provider } from "./provider.js";

/** By the name that a kind of text has in its events. */
const TEXT_TYPES = new Map<unknown, TextType>([
  ["output_text", "text"],
  ["refusal", "refusal"],
  ["reasoning_text", "reasoning"],
  ["reasoning_summary_text", "reasoning"],
]);

/** `output_text` is added by OpenAI's SDK. */
const PLACED_IN_RESPONSE = ["id", "object", "model", "output", "output_text", "usage"];
const PLACED_IN_EVENT = ["type", "item_id", "output_index", "sequence_number", "obfuscation"];
const BAD_ENDINGS: unknown[] = ["incomplete", "cancelled", "failed"];

const isCall = ({ type }: WireObject): boolean => type === "function_call" || type === "custom_tool_call";

function open(transcript: Transcript): EventReader {
  const texts = new Map<unknown, LiveText>();
  const calls = new Map<unknown, ToolCall>();
  const others = new Map<unknown, LivePart<OtherPart>>();
  /** The tools of the request, which a response repeats. */
  let tools: WireObject[] = [];

  function read(event: WireObject): void {
    // An answer that was not streamed is one whole response.
    if (event.object === "response") readResponse(asText(event.status), event, event);
    else if (!isKnownEvent(event.type)) transcript.noteUnread(typeOf(event));
    const [scope, subject, step] = asText(event.type)?.split(".") ?? [];
    if (scope !== "response") return;
    const { output_index: index, delta } = event;
    if (!step) {
      readResponse(subject, asObject(event.response), event);
    } else if (subject === "output_item") {
      readItem(index, asObject(event.item), step === "done");
    } else if (subject === "function_call_arguments" || subject === "custom_tool_call_input") {
      calls.get(index)?.push(delta);
      calls.get(index)?.settle(event.arguments ?? event.input);
    } else if (subject === "audio") {
      transcript.keep({ audio: { [step === "transcript" ? step : "data"]: delta } }, [], "join");
    } else if (step === "partial_image") {
      others.get(index)?.keep(event, PLACED_IN_EVENT);
    } else {
      liveText(subject, index, event.summary_index ?? event.content_index)
        ?.append(delta)
        .settle(event.text ?? event.refusal)
        .collect("annotations", asObjects([event.annotation]));
    }
  }

  function liveText(kind: unknown, item: unknown, position: unknown = 0): LiveText | undefined {
    const type = TEXT_TYPES.get(kind);
    return type && entry(texts, `${kind} ${item} ${position}`, () => transcript.text(type));
  }

  function readResponse(step: string | undefined, response: WireObject, event: WireObject): void {
    const usage = asObject(response.usage);
    if (step === "created") {
      transcript.calls.abandonUnended();
      transcript.begin();
      for (const map of [texts, calls, others]) map.clear();
    }
    if (response.tools) tools = asObjects(response.tools);
    transcript.identify(response.id, response.model);
    transcript.keep(response, PLACED_IN_RESPONSE);
    transcript.usage({
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cachedTokens: asObject(usage.input_tokens_details).cached_tokens,
      reasoningTokens: asObject(usage.output_tokens_details).reasoning_tokens,
      raw: usage,
    });
    // Some servers name every ending `response.completed`, and only its status tells what kind it is.
    const ending = step === "completed" && BAD_ENDINGS.includes(response.status) ? response.status : step;
    if (ending === "failed") throw providerError(event, asObject(response.error).message);
    if (step !== "completed" && step !== "incomplete") return;
    readUnstreamed(asObjects(response.output));
    // The ending has each reasoning item encrypted anew, and that is the copy which OpenAI's SDK sends back.
    const encrypted = asObjects(response.output).map(({ id, encrypted_content }) => [asText(id), encrypted_content]);
    transcript.keep({ encrypted_content: Object.fromEntries(encrypted.filter(([, value]) => value)) }, [], "merge");
    const reason = asObject(response.incomplete_details).reason ?? ending;
    const wasStopped = ending !== "completed";
    transcript.finish(reason, wasStopped ? outcomeOf(OPENAI_OUTCOMES, reason) : "stop", wasStopped);
  }

  /**
   * The ending repeats every item, and some servers have streamed only a part of them. Others give the items new ids and
   * places there, so an item is taken only where it cannot be one that has been read.
   */
  function readUnstreamed(output: WireObject[]): void {
    const hasNothing = texts.size + calls.size + others.size === 0;
    const hasAnswer = [...texts.values()].some(({ part }) => part.type !== "reasoning" && part.text);
    const indexes = new Map<unknown, unknown>([...calls].map(([index, call]) => [call.part.id, index]));
    const ids = new Set(output.map(({ call_id, id }) => call_id ?? id));
    const keepsIds = [...indexes.keys()].every((id) => ids.has(id));
    for (const [at, item] of output.entries()) {
      if (isCall(item) && indexes.has(item.call_id)) {
        const index = indexes.get(item.call_id);
        if (!calls.get(index)?.isOver) readCall(index, item, true);
        continue;
      }
      const isNew = hasNothing || (isCall(item) ? keepsIds : item.type === "message" && !hasAnswer);
      if (isNew) readItem(`ending ${at}`, item, true);
    }
  }

  function readItem(index: unknown, item: WireObject, isDone: boolean): void {
    const { type } = item;
    if (isCall(item)) readCall(index, item, isDone);
    else if (type !== "message" && type !== "reasoning") readOther(index, item, isDone);
    else if (isDone) settleTexts(index, item);
    else if (type === "message") transcript.endAnswer();
  }

  function readCall(index: unknown, item: WireObject, isDone: boolean): void {
    const { type, call_id, name } = item;
    const call = entry(calls, index, () => transcript.toolCall(call_id, name));
    if (type === "custom_tool_call") call.useFreeText().keep({ type });
    if (isHostedSearch(item, tools)) call.markProviderExecuted();
    if (!isDone) return;
    call.identify(call_id, name).settle(item.arguments ?? item.input);
    call.keep(item, ["type", "call_id", "name", "arguments", "input"]).finish(item.status === "incomplete");
    if (item.status === "incomplete") call.learn({ interruption: "The provider says that the call is incomplete." });
    call.keepSpelling("arguments");
  }

  function readOther(index: unknown, item: WireObject, isDone: boolean): void {
    const type = asText(item.type) ?? "";
    entry(others, index, () => transcript.other(item)).show({ raw: item });
    if (!OTHER_ITEMS.includes(type)) transcript.noteUnread(type);
    // Of the built-in tools, those that the caller runs have a `call_id`, such as the shell and the computer.
    const { awaitedOthers } = transcript.calls;
    if (type.endsWith("output")) {
      awaitedOthers.delete(item.call_id ?? item.id);
      if (item.call_id) transcript.answer(item.call_id);
    } else if (item.call_id && item.execution !== "server") {
      awaitedOthers.add(item.call_id);
    }
    if (type === "mcp_approval_request" && isDone) readApprovalRequest(index, item);
    if (type === "mcp_call" && isDone && item.approval_request_id) transcript.answer(item.approval_request_id);
  }

  /** The provider runs the call, if the next request allows it. */
  function readApprovalRequest(index: unknown, { type, id, name, arguments: input }: WireObject): void {
    const call = entry(calls, index, () => transcript.toolCall(id, name));
    call.markProviderExecuted().keep({ type }).settle(input).noteApproval(id, undefined, undefined);
  }

  /** Each of an item's parts gets its id, so that `toMessages` can put them together again. */
  function settleTexts(index: unknown, item: WireObject): void {
    const { type, id, summary, content } = item;
    for (const part of asObjects(content)) if (!TEXT_TYPES.has(part.type)) transcript.noteUnread(part.type);
    const parts = [
      ...asObjects(summary).map(({ text }, at) => liveText("reasoning_summary_text", index, at)?.settle(text)),
      ...asObjects(content).map((part, at) =>
        liveText(part.type, index, at)
          ?.settle(part.text ?? part.refusal)
          // Only its type tells raw reasoning from a summary.
          .keep(part, type === "reasoning" ? ["text"] : ["type", "text", "refusal"]),
      ),
    ];
    // The next request needs a reasoning item even if it has nothing to read.
    const first = parts[0] ?? (type === "reasoning" ? liveText("reasoning_summary_text", index) : undefined);
    first?.keep(item, ["type", "role", "summary", ...(isEmpty(content) ? [] : ["content"])]);
    for (const part of parts) part?.keep({ id });
  }

  return { read };
}

export const openaiResponses: Provider = {
  recognises({ type, object, response, output, output_index }) {
    if (object === "response") return Array.isArray(output);
    return asText(type)?.startsWith("response.") && (output_index !== undefined || asObject(response).id);
  },
  open,
};
