// One of LangChain's AI messages. It may come in chunks, again and again as it grows, whole, or in several of those ways.

import { isString } from "../../options/check.js";
import type { ChatWriter } from "../types.js";
import { asCount, asList, asObject, asObjects, asText, isSame, type WireObject } from "../wire.js";

/** Blocks that only repeat `tool_calls`, in a vendor's words. */
const CALL_BLOCKS = /^(tool_use|tool_call(_chunk)?|invalid_tool_call|input_json_delta|function_call)$/;

interface Call {
  id: string;
  name: string;
  /** Known once the whole message has come. */
  args?: unknown;
}

export function finishReasonOf(message: WireObject): string | undefined {
  const { finish_reason, stop_reason, stopReason, done_reason } = asObject(message.response_metadata);
  return asText(finish_reason ?? stop_reason ?? stopReason ?? done_reason);
}

export class AiMessage {
  finishReason: string | undefined;
  inputTokens = 0;
  outputTokens = 0;
  readonly #chat: ChatWriter;
  readonly #id: string;
  /** How much of each has been written. */
  readonly #lengths = { text: 0, reasoning: 0 };
  readonly #calls: Call[] = [];
  readonly #callsByIndex = new Map<unknown, Call>();
  /** Those of a growing message, whose arguments LangChain has repaired to look whole. They wait for its end. */
  #heldCalls: WireObject[] = [];

  constructor(chat: ChatWriter, id: string) {
    this.#chat = chat;
    this.#id = id;
  }

  addChunk(chunk: WireObject): void {
    const { text, reasoning } = this.#textsOf(chunk);
    this.#write("reasoning", reasoning);
    this.#write("text", text);
    for (const { index, id, name, args } of asObjects(chunk.tool_call_chunks)) {
      const open = this.#callsByIndex.get(index);
      const call = open && (!id || id === open.id) && (index !== null || !name) ? open : this.#startCall(id, name);
      this.#callsByIndex.set(index, call);
      this.#chat.toolInput(call.id, asText(args));
    }
    this.#count(chunk, this.inputTokens, this.outputTokens);
  }

  /** Takes all of the message so far, and writes what is new in it. */
  settle(message: WireObject): void {
    const texts = this.#textsOf(message);
    for (const kind of ["reasoning", "text"] as const) this.#write(kind, texts[kind].slice(this.#lengths[kind]));
    this.#heldCalls = [...asObjects(message.tool_calls), ...asObjects(message.invalid_tool_calls)];
    this.#count(message, 0, 0);
  }

  end(): void {
    for (const [at, { id, name, args }] of this.#heldCalls.splice(0).entries()) {
      let call = id ? this.#calls.find((known) => known.id === id) : this.#calls[at];
      if (!call) {
        call = this.#startCall(id, name);
        this.#chat.toolInput(call.id, args as string | object);
      }
      call.args = args;
    }
    // Then a call with no arguments may only have been cut off.
    if (/length|max_tokens/i.test(this.finishReason ?? "")) return;
    for (const { id } of this.#calls) this.#chat.toolEnd(id);
  }

  /** The ids of the calls that an interrupt asks about, which names them only by their names and arguments. */
  idsOf(requests: WireObject[]): (string | undefined)[] {
    const left = new Set(this.#calls);
    return requests.map(({ name, args }) => {
      const named = [...left].filter((call) => call.name === name);
      const call = named.find((candidate) => isSame(candidate.args, args)) ?? named[0];
      if (call) left.delete(call);
      return call?.id;
    });
  }

  /** The graph runs its own tools. Its stream does not tell a call that it leaves to the caller from one that waits. */
  #startCall(id: unknown, name: unknown): Call {
    const call = { id: asText(id) ?? `${this.#id}-${this.#calls.length}`, name: asText(name) ?? "" };
    this.#calls.push(call);
    this.#chat.toolCall(call.id, call.name, { providerExecuted: true });
    return call;
  }

  #textsOf({ content, additional_kwargs }: WireObject): { text: string; reasoning: string } {
    let text = "";
    let reasoning = asText(asObject(additional_kwargs).reasoning_content) ?? "";
    for (const item of isString(content) ? [content] : asList(content)) {
      const block = isString(item) ? { type: "text", text: item } : asObject(item);
      const type = asText(block.type) ?? "";
      if (type === "text" || type === "text_delta") text += asText(block.text) ?? "";
      else if (/reasoning|thinking/.test(type)) reasoning += reasoningOf(block);
      else if (!CALL_BLOCKS.test(type)) this.#chat.unread(type);
    }
    return { text, reasoning };
  }

  #write(kind: "text" | "reasoning", piece: string): void {
    this.#lengths[kind] += piece.length;
    this.#chat[kind](piece);
  }

  /** The counts of chunks add up. */
  #count(message: WireObject, inputBefore: number, outputBefore: number): void {
    this.finishReason = finishReasonOf(message) ?? this.finishReason;
    if (!message.usage_metadata) return;
    const { input_tokens, output_tokens } = asObject(message.usage_metadata);
    this.inputTokens = inputBefore + (asCount(input_tokens) ?? 0);
    this.outputTokens = outputBefore + (asCount(output_tokens) ?? 0);
  }
}

/** LangChain's own block, or that of Anthropic, Bedrock or OpenAI. */
function reasoningOf({ reasoning, thinking, reasoning_content, summary }: WireObject): string {
  const pieces = [reasoning, thinking, asObject(reasoning_content).text, ...asObjects(summary).map(({ text }) => text)];
  return pieces.map((piece) => asText(piece) ?? "").join("");
}
