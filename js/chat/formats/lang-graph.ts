// A run of a LangGraph server. Each event is named for its stream mode, and a request may ask for several modes, so one
// message can come in many events. A run has no last event.

import type { ChatWriter, ProviderFunction } from "../types.js";
import { asList, asObject, asObjects, asText, type WireObject } from "../wire.js";
import { oneForEachChat } from "./each-chat.js";
import { AiMessage, finishReasonOf } from "./lang-chain-message.js";

/** Modes that tell of the graph's own working. */
const HARMLESS = ["metadata", "messages/metadata", "checkpoints", "debug", "events", "feedback", "tasks"];

const isAi = ({ type, role }: WireObject): boolean =>
  /^(ai|AIMessageChunk|assistant)$/.test(asText(type ?? role) ?? "");
const isUsers = ({ type, role }: WireObject): boolean => type === "human" || role === "user";
/** LangGraph for JavaScript gives a chunk the type of a whole message. */
const isChunk = (message: WireObject): boolean => message.type === "AIMessageChunk" || "tool_call_chunks" in message;
const endsMessage = (chunk: WireObject): boolean => chunk.chunk_position === "last";

class RunReader {
  readonly #chat: ChatWriter;
  readonly #messages = new Map<unknown, AiMessage>();
  #latest: AiMessage | undefined;
  /** The id of the message whose last chunk is still to come. */
  #openId: unknown;
  /** The chunks of messages that parallel nodes stream meanwhile, by id. */
  readonly #waiting = new Map<unknown, WireObject[]>();
  /** The ids of the messages that were there before the run. */
  #history: Set<unknown> | undefined;
  /** A mode of messages is on, and gives every message that is new. */
  #hasMessageMode = false;
  #isInterrupted = false;
  readonly #tokens = { inputTokens: 0, outputTokens: 0 };

  constructor(chat: ChatWriter) {
    this.#chat = chat;
  }

  read(name: string, data: unknown): void {
    const chat = this.#chat;
    // The namespace of a subgraph follows a bar.
    const [mode = ""] = name.split("|");
    if (mode === "messages") this.#readTuple(asObject(asList(data)[0]));
    else if (mode === "messages/partial" || mode === "messages/complete") this.#readGrown(asObjects(data), mode);
    else if (mode === "updates") this.#readUpdates(asObject(data));
    else if (mode === "values") this.#readValues(asObject(data));
    else if (mode === "custom") chat.data(mode, data);
    else if (mode === "error") chat.fail(asText(asObject(data).message) ?? asText(data) ?? "The run failed.", data);
    else if (mode !== "end" && !HARMLESS.includes(mode)) chat.unread(mode);
    const reason = this.#isInterrupted ? "interrupt" : this.#latest?.finishReason;
    // The graph has dealt with its calls, whatever the model's last word was.
    const ending = /tool|function/.test(reason ?? "") ? undefined : reason;
    chat.endsWithBody(this.#openId === undefined ? ending : false);
  }

  #readTuple(message: WireObject): void {
    this.#hasMessageMode = true;
    if (isAi(message) && isChunk(message)) this.#readChunk(message);
    else this.#readWhole(message);
  }

  /** Two messages at once would be written word about, so the second waits until either has ended. */
  #readChunk(chunk: WireObject): void {
    const { id } = chunk;
    const chunks = this.#waiting.get(id) ?? [];
    chunks.push(chunk);
    this.#waiting.set(id, chunks);
    if (this.#openId === undefined || this.#openId === id || endsMessage(chunk)) this.#release(id);
    for (const next of this.#waiting.keys()) if (this.#openId === undefined) this.#release(next);
  }

  #release(id: unknown): void {
    for (const chunk of this.#waiting.get(id) ?? []) {
      const message = this.#write(id, (live) => live.addChunk(chunk));
      // Older versions do not mark a last chunk.
      this.#openId = "chunk_position" in chunk && !endsMessage(chunk) ? id : undefined;
      if (endsMessage(chunk)) message.end();
    }
    this.#waiting.delete(id);
  }

  #readGrown(messages: WireObject[], mode: string): void {
    this.#hasMessageMode = true;
    for (const message of messages) {
      const isWhole = mode === "messages/complete" || !isAi(message) || finishReasonOf(message);
      if (isWhole) this.#readWhole(message);
      else this.#write(message.id, (live) => live.settle(message));
    }
  }

  #readWhole(message: WireObject): void {
    const { id, tool_call_id, content, status } = message;
    if (isAi(message)) {
      this.#release(id);
      // A node may return a message that has no id yet.
      this.#write(id ?? message, (live) => live.settle(message)).end();
      if (this.#openId === id) this.#openId = undefined;
    } else if (tool_call_id) {
      this.#latest?.end();
      this.#chat.toolResult(String(tool_call_id), content, status === "error");
    }
  }

  /** Changes the message with an id. One that is new is a new step. */
  #write(id: unknown, change: (message: AiMessage) => void): AiMessage {
    let message = this.#messages.get(id);
    if (!message) {
      if (this.#openId === undefined) this.#latest?.end();
      this.#chat.step();
      message = new AiMessage(this.#chat, asText(id) ?? `message-${this.#messages.size}`);
      this.#messages.set(id, message);
      this.#latest = message;
    }
    const { inputTokens, outputTokens } = message;
    change(message);
    this.#tokens.inputTokens += message.inputTokens - inputTokens;
    this.#tokens.outputTokens += message.outputTokens - outputTokens;
    if (message.inputTokens || message.outputTokens) this.#chat.usage(this.#tokens);
    return message;
  }

  #readUpdates({ __interrupt__, ...nodes }: WireObject): void {
    for (const [node, update] of Object.entries(nodes)) {
      const messages = asObjects([update].flat()).flatMap((written) => asObjects([written.messages].flat()));
      // Once a call is approved, this step of LangChain's agent repeats the message of the run before.
      this.#readState(node.endsWith(".after_model") ? messages.filter((message) => !isAi(message)) : messages);
    }
    if (__interrupt__) this.#readInterrupts(asObjects(__interrupt__));
  }

  /** The first values are those that the run starts from. */
  #readValues({ messages, __interrupt__ }: WireObject): void {
    this.#history ??= new Set(asObjects(messages).map(({ id }) => id));
    this.#readState(asObjects(messages));
    if (__interrupt__) this.#readInterrupts(asObjects(__interrupt__));
  }

  /** Messages from the graph's state, which may be all of the conversation. */
  #readState(messages: WireObject[]): void {
    for (const message of messages.slice(messages.findLastIndex(isUsers) + 1)) {
      const isNew = !this.#hasMessageMode && !this.#history?.has(message.id);
      if (isNew || this.#messages.has(message.id)) this.#readWhole(message);
    }
  }

  #readInterrupts(interrupts: WireObject[]): void {
    this.#isInterrupted = true;
    this.#latest?.end();
    for (const interrupt of interrupts) {
      const id = asText(interrupt.id);
      // LangChain's HumanInTheLoopMiddleware asks in this way.
      const requests = asObjects(asObject(interrupt.value).action_requests);
      for (const [at, callId] of this.#latest?.idsOf(requests).entries() ?? []) {
        const reason = asText(requests[at]?.description);
        if (callId) this.#chat.toolApproval(callId, { id: id ?? callId, ...(reason && { reason }) });
      }
      this.#chat.data("interrupt", interrupt, id);
    }
  }
}

/**
 * A `provider` for a run of a LangGraph server: its response, or the events of its SDK.
 *
 * @example
 * const body = JSON.stringify({ assistant_id: "agent", input, stream_mode: ["messages-tuple", "updates"] });
 * const response = fetch("/runs/stream", { method: "POST", headers, body });
 * for await (const { text } of readChat(response, { provider: langGraph() })) show(text);
 */
export function langGraph(): ProviderFunction {
  const readerOf = oneForEachChat((chat) => new RunReader(chat));
  return (event, chat, name) => {
    // The SDK gives `{ event, data }`.
    if (name === undefined) readerOf(chat).read(asText(asObject(event).event) ?? "", asObject(event).data);
    else readerOf(chat).read(name, event);
  };
}
