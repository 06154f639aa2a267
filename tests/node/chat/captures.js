// The recorded chat streams, and what each should fold to. Nothing here uses the package: events are read with
// JSON.parse, and an answer is taken from where the provider repeats it whole, if it does.

import { createParser } from "eventsource-parser";
import { listData, readData } from "../../support/data.js";
import { decode, encode } from "../../support/streams.js";

const join = (list) => list.filter((text) => typeof text === "string").join("");
const ofType = (list, type) => list.filter((item) => item.type === type);
const call = (id, name, input) => ({ id, name, input });

/** `undefined` for arguments that are cut off. */
function parseArguments(text) {
  try {
    return JSON.parse(text || "{}");
  } catch {
    return undefined;
  }
}

export function expectOpenaiChat(events, index = 0) {
  const choices = events.flatMap((event) => event.choices ?? []).filter((choice) => choice.index === index);
  const deltas = choices.map((choice) => choice.delta);
  const typed = deltas.flatMap((delta) => (Array.isArray(delta.content) ? delta.content : []));
  const pieces = deltas.flatMap((delta) => delta.tool_calls ?? []);
  const argumentsOf = (first) => join(pieces.filter((p) => p.index === first.index).map((p) => p.function.arguments));
  const usage = events.findLast((event) => event.usage)?.usage;
  return {
    text: join([...deltas.map((delta) => delta.content), ...typed.map((part) => part.text)]),
    reasoning: join([
      ...deltas.map((delta) => delta.reasoning ?? delta.reasoning_content),
      ...typed.flatMap((part) => part.thinking ?? []).map((thought) => thought.text),
    ]),
    refusal: join(deltas.map((delta) => delta.refusal)),
    calls: pieces.filter((p) => p.id).map((p) => call(p.id, p.function.name, parseArguments(argumentsOf(p)))),
    finishReason: choices.findLast((choice) => choice.finish_reason)?.finish_reason,
    tokens: [usage?.prompt_tokens, usage?.completion_tokens],
    model: events.find((event) => event.model).model,
  };
}

function expectResponses(events) {
  const responses = ofType(events, "response.completed").map((event) => event.response);
  const items = responses.flatMap((response) => response.output);
  const last = responses.at(-1);
  return {
    text: join(ofType(items, "message").flatMap((item) => item.content.map((part) => part.text))),
    reasoning: join(ofType(items, "reasoning").flatMap((item) => item.summary.map((part) => part.text))),
    calls: ofType(items, "function_call").map((item) => call(item.call_id, item.name, JSON.parse(item.arguments))),
    finishReason: last?.status,
    tokens: [last?.usage.input_tokens, last?.usage.output_tokens],
    model: last?.model,
  };
}

function expectAnthropic(events) {
  const deltas = ofType(events, "content_block_delta");
  const starts = ofType(events, "content_block_start");
  const argumentsOf = (index) => join(deltas.filter((e) => e.index === index).map((e) => e.delta.partial_json));
  const [start, end] = [ofType(events, "message_start")[0]?.message, ofType(events, "message_delta")[0]];
  return {
    text: join(deltas.map((event) => event.delta.text)),
    reasoning: join(deltas.map((event) => event.delta.thinking)),
    calls: starts
      .filter((event) => event.content_block.name)
      .map(({ index, content_block: { id, name } }) => call(id, name, parseArguments(argumentsOf(index)))),
    results: starts
      .map((event) => event.content_block)
      .flatMap((b) => (b.tool_use_id ? [[b.tool_use_id, b.content, false]] : [])),
    finishReason: end?.delta.stop_reason,
    tokens: [end?.usage.input_tokens ?? start?.usage.input_tokens, end?.usage.output_tokens],
    model: start?.model,
  };
}

function expectGemini(events) {
  const parts = events.flatMap((event) => event.candidates?.[0].content.parts ?? []);
  const calls = [];
  for (const { name, id, args, partialArgs = [] } of parts.flatMap((part) => part.functionCall ?? [])) {
    if (name) calls.push(call(id, name, args ?? {}));
    const { input } = calls.at(-1);
    for (const { jsonPath, stringValue } of partialArgs)
      input[jsonPath.slice(2)] = join([input[jsonPath.slice(2)], stringValue]);
  }
  const { candidates, usageMetadata: usage, modelVersion } = events.at(-1);
  return {
    text: join(parts.filter((part) => !part.thought).map((part) => part.text)),
    reasoning: join(parts.filter((part) => part.thought).map((part) => part.text)),
    calls,
    finishReason: candidates?.[0].finishReason,
    tokens: [usage?.promptTokenCount, usage?.candidatesTokenCount],
    model: modelVersion,
  };
}

function expectOllama(events) {
  const last = events.at(-1);
  return {
    text: join(events.map((event) => event.response ?? event.message.content)),
    reasoning: join(events.map((event) => event.message?.thinking)),
    calls: events
      .flatMap((e) => e.message?.tool_calls ?? [])
      .map((c) => call(c.id, c.function.name, c.function.arguments)),
    finishReason: last.done_reason,
    tokens: [last.prompt_eval_count, last.eval_count],
    model: last.model,
  };
}

function expectClaudeCode(events) {
  const said = ofType(events, "assistant").filter((line) => !line.error);
  const blocksOf = (lines) => lines.flatMap((line) => line.message.content);
  const main = said.filter((line) => !line.parent_tool_use_id);
  const [result] = ofType(events, "result");
  return {
    text: join(blocksOf(main).map((block) => block.text)),
    reasoning: join(blocksOf(said).map((block) => block.thinking)),
    calls: ofType(blocksOf(said), "tool_use").map(({ id, name, input }) => call(id, name, input)),
    results: ofType(blocksOf(ofType(events, "user")), "tool_result").map((b) => [
      b.tool_use_id,
      b.content,
      !!b.is_error,
    ]),
    finishReason: result.stop_reason,
    tokens: [result.usage.input_tokens, result.usage.output_tokens],
    model: main.at(-1)?.message.model,
  };
}

function expectCodex(events) {
  const paramsOf = (method) => events.filter((event) => event.method === method).map((event) => event.params);
  const items = paramsOf("item/completed").map((params) => params.item);
  const unfinished = paramsOf("item/agentMessage/delta").filter(({ itemId }) => !items.some(({ id }) => id === itemId));
  const commands = ofType(items, "commandExecution");
  const usage = paramsOf("thread/tokenUsage/updated").at(-1)?.tokenUsage.total;
  return {
    text: join([...ofType(items, "agentMessage").map((item) => item.text), ...unfinished.map(({ delta }) => delta)]),
    calls: commands.map(({ id, type, command, cwd }) => call(id, type, { command, cwd })),
    results: commands.map((item) => [item.id, item.aggregatedOutput ?? "", item.status !== "completed"]),
    finishReason: paramsOf("turn/completed")[0]?.turn.status,
    tokens: [usage?.inputTokens, usage?.outputTokens],
    model: events.find((event) => event.result?.model)?.result.model,
  };
}

const openaiChat = { provider: "openai-chat", expect: expectOpenaiChat, ending: /"finish_reason": ?"|"error":/ };

/** By folder. `ending` matches the first record that ends a turn, well or badly. */
const FOLDERS = {
  "openai-chat": openaiChat,
  "openai-compatible": openaiChat,
  "openai-responses": { expect: expectResponses, ending: /"type":"(response\.completed|error)"/ },
  anthropic: { expect: expectAnthropic, ending: /"type":"(message_stop|error)"/ },
  gemini: { expect: expectGemini, ending: /"finishReason"|"error":/ },
  ollama: { expect: expectOllama, ending: /"done":true/ },
  "claude-code": { expect: expectClaudeCode, ending: /"type":"result"/ },
  codex: { expect: expectCodex, ending: /"turn\/completed"|^\{"error":/m },
};

function eventsOf(name, text) {
  if (name.endsWith(".json")) return [JSON.parse(text)].flat();
  const payloads = name.endsWith(".sse") ? [] : text.trim().split("\n");
  if (name.endsWith(".sse")) createParser({ onEvent: ({ data }) => payloads.push(data) }).feed(`${text}\n\n`);
  return payloads.filter((payload) => payload !== "[DONE]").map((payload) => JSON.parse(payload));
}

/** How many bytes hold the first ending's JSON, without the line breaks after it. An array ends at its bracket. */
function endOffset(name, text, ending) {
  const lineEnd = name.endsWith(".json") ? -1 : text.indexOf("\n", text.search(ending));
  return encode((lineEnd < 0 ? text : text.slice(0, lineEnd)).trimEnd()).length;
}

function load(path) {
  const [, folder, name] = path.split(/[\\/]/);
  const { provider = folder, expect, ending } = FOLDERS[folder];
  let bytes = readData(path);
  if (name.includes(".duplex.")) {
    const received = eventsOf(name, decode(bytes)).filter(({ dir }) => dir === "in");
    bytes = encode(received.map(({ msg }) => `${JSON.stringify(msg)}\n`).join(""));
  }
  const text = decode(bytes);
  const events = eventsOf(name, text);
  return {
    name: `${folder}/${name}`,
    provider,
    bytes,
    events,
    failure: events.find((event) => event.is_error || (event.error && event.type !== "assistant")),
    expected: { reasoning: "", refusal: "", results: [], ...expect(events) },
    endOffset: endOffset(name, text, ending),
  };
}

/** Every capture that holds a chat or an error, which is all but Ollama's download progress. */
export const captures = listData("recorded", /\.(sse|ndjson|jsonl?)$/)
  .filter((path) => !path.endsWith("pull.ndjson"))
  .map(load);

/** A state in the terms of `expected`. */
export function summarise({ text, parts, finishReason, usage, model }) {
  const textOf = (type) => join(ofType(parts, type).map((part) => part.text));
  return {
    text,
    reasoning: textOf("reasoning"),
    refusal: textOf("refusal"),
    calls: ofType(parts, "tool-call").map((part) =>
      call(part.id, part.name, part.complete || part.approval ? part.input : undefined),
    ),
    results: ofType(parts, "tool-result").map(({ id, output, isError }) => [id, output, isError]),
    finishReason,
    tokens: [usage?.inputTokens, usage?.outputTokens],
    model,
  };
}
