// Anthropic's content blocks, which Claude Code carries too.

import { type LivePart, LiveText } from "../live-part.js";
import { ToolCall } from "../tool-call.js";
import type { Transcript } from "../transcript.js";
import type { TextType } from "../types.js";
import { asObject, asObjects, asText, isEmpty, typeOf, type WireObject } from "../wire.js";
import { entry, type Outcomes } from "./provider.js";

export const ANTHROPIC_OUTCOMES: Outcomes = {
  end_turn: "stop",
  stop_sequence: "stop",
  tool_use: "tool-calls",
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "refusal",
};

export const SCHEMA_FAILURE = "schema_enforcement_failed";

/** The blocks that are kept whole, as `other` parts. */
const OTHER_BLOCKS = ["compaction", "connector_text", "container_upload", "fallback", "mcp_tool_listing"];
const DELTAS = /^(text|thinking|signature|input_json|citations|compaction|connector_text)_delta$/;
const EVENTS = /^(message|message_(start|delta|stop)|content_block_(start|delta|stop))$/;

/** Stop reasons that the model chose. Any other may have cut a call short. */
const CHOSEN_STOPS: unknown[] = ["tool_use", "end_turn", "pause_turn"];

export const wasStoppedBy = (reason: unknown): boolean => !CHOSEN_STOPS.includes(reason);

export function noteUsage(transcript: Transcript, raw: unknown): void {
  const usage = asObject(raw);
  transcript.usage({
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cachedTokens: usage.cache_read_input_tokens,
    reasoningTokens: asObject(usage.output_tokens_details).thinking_tokens,
    raw,
  });
}

/** Takes what a block holds, at its start or when it is repeated whole. */
export function settleBlock(live: LivePart, block: WireObject): LivePart {
  const { text, thinking, input } = block;
  if (live instanceof LiveText) live.settle(text ?? thinking).keep(block, ["type", "text", "thinking"]);
  if (live instanceof ToolCall) {
    if (!isEmpty(asObject(input))) live.settle(input);
    live.keep(block, ["type", "id", "name", "input"]);
  }
  return live;
}

export function addBlock(transcript: Transcript, block: WireObject): LivePart {
  const type = asText(block.type) ?? "";
  if (type === "text") return settleBlock(transcript.text("text"), block);
  if (type === "thinking") return settleBlock(transcript.text("reasoning"), block);
  if (type === "redacted_thinking") return transcript.text("reasoning").keep(block);
  if (type.endsWith("tool_use")) {
    const call = transcript.toolCall(block.id, block.name);
    if (type !== "tool_use") call.markProviderExecuted().keep({ type });
    return settleBlock(call, block);
  }
  if (type.endsWith("tool_result")) {
    const isError = !!block.is_error || !!asText(asObject(block.content).type)?.endsWith("_error");
    const placed = ["tool_use_id", "content", ...(type === "tool_result" ? ["type", "is_error"] : [])];
    return transcript.toolResult(block.tool_use_id, block.content, isError).keep(block, placed);
  }
  if (type === "fallback" && !transcript.list.subagent) transcript.identify(undefined, asObject(block.to).model);
  if (!OTHER_BLOCKS.includes(type)) transcript.noteUnread(type);
  return transcript.other(block);
}

/** The streamed blocks of one message. */
export class BlockStream {
  readonly #transcript: Transcript;
  readonly #callerRunsTools: boolean;
  readonly #blocks = new Map<unknown, LivePart>();
  readonly #latestTexts = new Map<TextType, LiveText>();
  readonly #calls: ToolCall[] = [];
  #latest: LivePart | undefined;

  /** A call that the caller would run is complete only with the stop reason, which may say not to run it. */
  constructor(transcript: Transcript, callerRunsTools: boolean) {
    this.#transcript = transcript;
    this.#callerRunsTools = callerRunsTools;
  }

  /** Returns the part that the event starts, if it starts one. */
  read(event: WireObject): LivePart | undefined {
    const { type, index } = event;
    const delta = asObject(event.delta);
    const live = this.#blocks.get(index);
    if (type === "content_block_start") return this.start(index, asObject(event.content_block));
    if (type === "content_block_delta") {
      this.#readDelta(live, delta);
    } else if (type === "content_block_stop" && event.incomplete) {
      this.#remove(index);
    } else if (type === "content_block_stop" && live instanceof ToolCall) {
      // With no text, only what follows tells whether it has no arguments or ran out of tokens.
      if (!live.isBlank && !(live.isWhole && this.#waitsForReason(live))) live.finish();
    } else if (type === "message_delta" && delta.stop_reason) {
      this.stop(delta.stop_reason);
    } else if (!EVENTS.test(asText(type) ?? "")) {
      this.#transcript.noteUnread(typeOf(event));
    }
    return undefined;
  }

  start(index: unknown, block: WireObject): LivePart {
    if (block.type === "fallback") this.#removeDeclinedCalls();
    const before = this.#latest;
    if (before instanceof ToolCall && before.isBlank && !this.#waitsForReason(before)) before.finish();
    const live = addBlock(this.#transcript, block);
    if (live instanceof ToolCall) this.#calls.push(live);
    if (live instanceof LiveText) this.#latestTexts.set(live.part.type, live);
    this.#blocks.set(index, live);
    this.#latest = live;
    return live;
  }

  stop(reason: unknown): void {
    for (const call of this.#calls.splice(0)) {
      if (reason === SCHEMA_FAILURE && !call.part.providerExecuted) call.fail("The answer broke its schema.");
      else call.finish(call === this.#latest && wasStoppedBy(reason));
    }
  }

  /** Takes back the blocks from an index on. */
  removeFrom(first: number): void {
    for (const index of this.#blocks.keys()) if ((index as number) >= first) this.#remove(index);
  }

  /** Another model takes over. The text so far stands, and so does a call that has been run. */
  #removeDeclinedCalls(): void {
    for (const call of this.#calls.splice(0)) if (call.part.status !== "done") call.remove();
  }

  #waitsForReason(call: ToolCall): boolean {
    return this.#callerRunsTools && !call.part.providerExecuted;
  }

  #remove(index: unknown): void {
    this.#blocks.get(index)?.remove();
    this.#blocks.delete(index);
    this.#latestTexts.clear();
  }

  /** A gateway may give a delta the index of another block, so its own members tell what it holds. */
  #readDelta(live: LivePart | undefined, delta: WireObject): void {
    if (!DELTAS.test(asText(delta.type) ?? "")) this.#transcript.noteUnread(delta.type);
    if (live?.part.type === "other") {
      live.collect("deltas", [delta]);
      // A compaction's one delta holds its final members.
      const { type, ...members } = delta;
      if (type === "compaction_delta") live.show({ raw: { ...asObject(live.part.raw), ...members } });
    } else if ("text" in delta || "thinking" in delta) {
      const type = "text" in delta ? "text" : "reasoning";
      const fits = live instanceof LiveText && live.part.type === type;
      const text = fits ? live : entry(this.#latestTexts, type, () => this.#transcript.text(type));
      text.append(delta.text ?? delta.thinking);
    } else if ("partial_json" in delta) {
      (live instanceof ToolCall ? live : this.#calls.at(-1))?.push(delta.partial_json);
    } else {
      live?.keep(delta, ["type", "citation"]).collect("citations", asObjects([delta.citation]));
    }
  }
}
