// Amazon Bedrock's ConverseStream, as its SDK gives it. The one member of each event tells its type.

import type { ChatWriter, ProviderFunction } from "../types.js";
import { asCount, asList, asObject, asText, type WireObject } from "../wire.js";
import { oneForEachChat } from "./each-chat.js";

/** The name and value of a union's one member. The SDK gives a member that it does not know as `$unknown`. */
function memberOf(union: unknown): [string, unknown] {
  const [name = "", value] = Object.entries(asObject(union)).find(([, member]) => member !== undefined) ?? [];
  return name === "$unknown" ? [String(asList(value)[0]), asList(value)[1]] : [name, value];
}

/** What a block's start said, and the content of a result so far. */
interface Block {
  start: WireObject;
  content: unknown[];
}

class ConverseReader {
  readonly #chat: ChatWriter;
  readonly #blocks = new Map<unknown, Block>();

  constructor(chat: ChatWriter) {
    this.#chat = chat;
  }

  read(event: unknown): void {
    const chat = this.#chat;
    const [type, value] = memberOf(event);
    const body = asObject(value);
    if (type === "messageStart") chat.step();
    else if (type === "contentBlockStart") this.#start(body.contentBlockIndex, ...memberOf(body.start));
    else if (type === "contentBlockDelta") this.#add(body.contentBlockIndex, ...memberOf(body.delta));
    else if (type === "contentBlockStop") this.#stop(body.contentBlockIndex);
    else if (type === "messageStop") chat.finish(asText(body.stopReason));
    else if (type === "metadata") this.#count(asObject(body.usage));
    else if (type.endsWith("Exception")) chat.fail(asText(body.message) ?? type, { type, ...body });
    else chat.unread(type);
  }

  #start(index: unknown, type: string, value: unknown): void {
    const start = asObject(value);
    this.#blocks.set(index, { start, content: [] });
    const providerExecuted = start.type === "server_tool_use";
    if (type === "toolUse")
      this.#chat.toolCall(String(start.toolUseId), asText(start.name) ?? "", { providerExecuted });
    else if (type !== "toolResult" && type !== "image") this.#chat.unread(type);
  }

  #add(index: unknown, type: string, value: unknown): void {
    const chat = this.#chat;
    const { start, content } = this.#blocks.get(index) ?? { start: {} as WireObject, content: [] };
    const delta = asObject(value);
    if (type === "text") chat.text(asText(value));
    else if (type === "toolUse") chat.toolInput(String(start.toolUseId), asText(delta.input));
    else if (type === "toolResult") content.push(...asList(value));
    else if (type === "reasoningContent" && "text" in delta) chat.reasoning(asText(delta.text));
    // The next request needs the signature of reasoning.
    else if (type === "reasoningContent" || type === "citation") chat.data(type, delta);
    else if (type === "image") chat.data(type, { ...start, ...delta });
    else chat.unread(type);
  }

  /** A call ends only with the stop reason, which tells one that has no arguments from one that was cut off. */
  #stop(index: unknown): void {
    const block = this.#blocks.get(index);
    this.#blocks.delete(index);
    if (!block?.start.toolUseId || block.start.name) return;
    this.#chat.toolResult(String(block.start.toolUseId), block.content, block.start.status === "error");
  }

  #count(usage: WireObject): void {
    this.#chat.usage({
      inputTokens: asCount(usage.inputTokens),
      outputTokens: asCount(usage.outputTokens),
      cachedTokens: asCount(usage.cacheReadInputTokens),
      raw: usage,
    });
  }
}

/**
 * A `provider` for the events of Amazon Bedrock's ConverseStream.
 *
 * @example
 * const { stream = [] } = await client.send(new ConverseStreamCommand(request));
 * for await (const { text } of readChat(stream, { provider: bedrock() })) show(text);
 */
export function bedrock(): ProviderFunction {
  const readerOf = oneForEachChat((chat) => new ConverseReader(chat));
  return (event, chat, _name) => readerOf(chat).read(event);
}
