// OpenAI's Chat Completions, and the many servers that nearly follow it.

import { isObject, isString } from "../../options/check.js";
import { providerError } from "../provider-error.js";
import type { Transcript } from "../transcript.js";
import { asList, asObject, asObjects, asText, isEmpty, typeOf, type WireObject } from "../wire.js";
import { ChatCalls } from "./openai-chat-calls.js";
import { REASONING_MEMBERS, readReasoning, readThinkingChunk } from "./openai-chat-reasoning.js";
import { type EventReader, findChoice, type Outcomes, outcomeOf, type Provider } from "./provider.js";

export const OPENAI_OUTCOMES: Outcomes = {
  stop: "stop",
  eos: "stop",
  eos_token: "stop",
  end_turn: "stop",
  stop_sequence: "stop",
  tool_calls: "tool-calls",
  function_call: "tool-calls",
  tool_call: "tool-calls",
  tool_use: "tool-calls",
  length: "length",
  model_length: "length",
  max_output_tokens: "length",
  content_filter: "refusal",
};

/** `obfuscation` and Mistral's `p` are random padding. */
const PLACED_IN_EVENT = ["id", "object", "model", "choices", "usage", "obfuscation", "p"];
const PLACED_IN_CHOICE = ["index", "delta", "message", "text", "finish_reason", "usage", "logprobs"];
const PLACED_IN_DELTA = [
  "role",
  "content",
  "refusal",
  "annotations",
  "images",
  "tool_calls",
  "function_call",
  ...REASONING_MEMBERS,
];
/** The typed parts of content that are kept whole, as `other` parts. */
const OTHER_CONTENT: unknown[] = ["audio", "document_url", "file", "image_url", "reference"];

function open(transcript: Transcript, choiceIndex: number): EventReader {
  let calls = new ChatCalls(transcript);
  let hasSeenChoice = false;
  let lastId: string | undefined;
  /** The response's id, once two chunks have shared it. Some servers give each chunk its own. */
  let steadyId: string | undefined;

  function read(event: WireObject): void {
    const groq = asObject(event.x_groq);
    const choice = findChoice(event.choices, choiceIndex);
    const usage = event.usage ?? groq.usage ?? choice?.usage;
    if (!(event.choices ?? usage ?? event.x_groq)) {
      if (event.object !== "chat.completion.chunk") transcript.noteUnread(typeOf(event));
      return;
    }
    noticeNextResponse(asText(event.id), asObject(choice?.delta));
    transcript.identify(event.id, event.model);
    transcript.keep(event, PLACED_IN_EVENT, "merge");
    if (usage) readUsage(asObject(usage));
    if (choice) readChoice(choice);
    const reason = asText(choice?.finish_reason);
    const error = choice?.error ?? groq.error;
    if (error || reason === "error") throw providerError(event, asObject(error).message ?? error);
    if (reason) finish(reason);
  }

  /** A backend that runs the calls itself may send one response after another, and only their ids tell them apart. */
  function noticeNextResponse(id: string | undefined, delta: WireObject): void {
    if (!id) return;
    const speaks = ["content", "tool_calls", ...REASONING_MEMBERS].some(
      (name) => asText(delta[name]) ?? asList(delta[name])[0],
    );
    if (transcript.hasFinished && steadyId && id !== steadyId && speaks && transcript.calls.areWaiting) {
      transcript.begin();
      calls = new ChatCalls(transcript);
      steadyId = id;
    }
    if (id === lastId) steadyId ??= id;
    lastId = id;
  }

  function readUsage(usage: WireObject): void {
    transcript.usage({
      inputTokens: usage.prompt_tokens,
      outputTokens: usage.completion_tokens,
      cachedTokens: asObject(usage.prompt_tokens_details).cached_tokens ?? usage.prompt_cache_hit_tokens,
      reasoningTokens: asObject(usage.completion_tokens_details).reasoning_tokens,
      raw: usage,
    });
  }

  function readChoice(choice: WireObject): void {
    hasSeenChoice = true;
    transcript.keep(choice, PLACED_IN_CHOICE, "merge");
    if (choice.logprobs) transcript.keep({ logprobs: choice.logprobs }, [], "extend");
    readDelta(asObject(choice.delta ?? choice.message ?? { content: choice.text }));
  }

  function readDelta(delta: WireObject): void {
    readReasoning(transcript, delta);
    transcript.flow("text", delta.content).collect("annotations", asObjects(delta.annotations));
    // Mistral's content is a list of typed parts.
    for (const part of asObjects(delta.content)) {
      if (part.type === "text") transcript.flow("text", part.text);
      else if (part.type === "thinking") readThinkingChunk(transcript, part);
      else readOtherContent(part);
    }
    transcript.flow("refusal", delta.refusal);
    for (const image of asObjects(delta.images)) transcript.other(image);
    if (delta.audio) transcript.other({ audio: delta.audio });
    for (const piece of asObjects(delta.tool_calls)) calls.read(piece);
    if (delta.function_call) calls.read({ index: 0, function: delta.function_call });
    transcript.keep(delta, PLACED_IN_DELTA, "join");
  }

  function readOtherContent(part: WireObject): void {
    transcript.other(part);
    if (!OTHER_CONTENT.includes(part.type)) transcript.noteUnread(typeOf(part));
  }

  function finish(reason?: string): void {
    const outcome = outcomeOf(OPENAI_OUTCOMES, reason);
    calls.finish(outcome !== "stop" && outcome !== "tool-calls");
    transcript.finish(reason, outcome);
  }

  /** Some servers never give a finish reason. */
  function endMarker(): void {
    if (hasSeenChoice) finish();
  }

  return { read, endMarker };
}

export const openaiChat: Provider = {
  recognises({ choices, object }, isFirst) {
    // An empty delta after events that were not recognised is the end of some other format.
    const isDelta = (delta: unknown): boolean =>
      isObject(delta) && (isEmpty(delta) ? isFirst : PLACED_IN_DELTA.some((name) => name in delta));
    const isChoice = ({ delta, message, text }: WireObject): boolean => isDelta(delta ?? message) || isString(text);
    return asObjects(choices).some(isChoice) || (Array.isArray(choices) && object === "chat.completion.chunk");
  },
  open,
};
