// Random answers, and each one as a valid stream of each protocol.

import fc from "fast-check";

const word = fc.constantFrom("a", " b", "é", "😀", '"', "\n", "<", "data: ", "\\");
const leaf = fc.oneof(word, fc.integer(), fc.boolean(), fc.constant(null));
const key = fc.constantFrom("port", "n", "a b");
const input = fc.dictionary(key, fc.oneof(leaf, fc.array(leaf, { maxLength: 2 })), { noNullPrototype: true });

/** `fates` are what may become of a call. */
export function blocks(fates, kinds = ["text", "reasoning"]) {
  const text = fc.record({ kind: fc.constantFrom(...kinds), pieces: fc.array(word, { minLength: 1, maxLength: 3 }) });
  const call = fc.record({
    kind: fc.constant("call"),
    name: fc.constantFrom("tide", "book"),
    input,
    size: fc.integer({ min: 1, max: 12 }),
    fate: fc.constantFrom(...fates),
    flag: fc.boolean(),
  });
  return fc.array(fc.oneof(text, call), { minLength: 1, maxLength: 5 });
}

/** Numbers that tell `interleave` whose turn it is. */
export const turns = fc.array(fc.nat(4), { maxLength: 30 });

/** Merges lists, and keeps the order of each. */
export function interleave(lists, choices) {
  const left = lists.map((list) => [...list]).filter((list) => list.length > 0);
  const merged = [];
  while (left.length > 0) {
    const at = (choices[merged.length] ?? 0) % left.length;
    merged.push(left[at].shift());
    if (left[at].length === 0) left.splice(at, 1);
  }
  return merged;
}

function piecesOf({ input, size }) {
  const characters = [...JSON.stringify(input)];
  const count = Math.ceil(characters.length / size);
  return Array.from({ length: count }, (_, at) => characters.slice(at * size, (at + 1) * size).join(""));
}

export function aiSdkEvents(block, id) {
  const { kind, pieces, name: toolName, input, fate, flag } = block;
  if (kind === "data") return pieces.map((data, at) => ({ type: "data-note", id, data, transient: at === 1 }));
  if (kind !== "call") {
    const deltas = pieces.map((delta) => ({ type: `${kind}-delta`, id, delta }));
    return [{ type: `${kind}-start`, id }, ...deltas, { type: `${kind}-end`, id }];
  }
  const toolCallId = id;
  const approvalId = `approval-${id}`;
  const call = { toolCallId, toolName, dynamic: flag, providerExecuted: fate === "provider" || undefined };
  const available = { type: "tool-input-available", ...call, input };
  const request = { type: "tool-approval-request", toolCallId, approvalId, signature: "c2ln" };
  const answer = (approved) => ({ type: "tool-approval-response", approvalId, approved, reason: "By rule" });
  const output = (value, preliminary) => ({ type: "tool-output-available", toolCallId, output: value, preliminary });
  const endings = {
    ready: [available],
    asked: [available, request],
    done: [available, output("half", true), output(7)],
    provider: [available, output(7)],
    error: [available, { type: "tool-output-error", toolCallId, errorText: "No table" }],
    approved: [available, request, answer(true), output(7)],
    denied: [available, request, answer(false), { type: "tool-output-denied", toolCallId }],
    invalid: [{ type: "tool-input-error", ...call, input, errorText: "Bad input" }],
  };
  const deltas = piecesOf(block).map((inputTextDelta) => ({ type: "tool-input-delta", toolCallId, inputTextDelta }));
  return [...(block.size % 3 ? [{ type: "tool-input-start", ...call }, ...deltas] : []), ...endings[fate]];
}

/** With `asChunks`, in the shorthand, where only the first event has an id. */
export function agUiEvents(block, id, subagentRunId, asChunks) {
  const isCall = block.kind === "call";
  const kind = { call: "TOOL_CALL", text: "TEXT_MESSAGE", reasoning: "REASONING_MESSAGE" }[block.kind];
  const named = isCall ? { toolCallId: id } : { messageId: id };
  const opening = isCall ? { toolCallName: block.name } : { role: block.kind === "text" ? "assistant" : "reasoning" };
  const pieces = isCall ? piecesOf(block) : block.pieces;
  const events = asChunks
    ? [
        { type: `${kind}_CHUNK`, ...named, ...(isCall && opening) },
        ...pieces.map((delta) => ({ type: `${kind}_CHUNK`, delta })),
      ]
    : [
        { type: `${kind}_START`, ...named, ...opening },
        ...pieces.map((delta) => ({ type: isCall ? "TOOL_CALL_ARGS" : `${kind}_CONTENT`, ...named, delta })),
        { type: `${kind}_END`, ...named },
      ];
  if (block.fate === "done")
    events.push({ type: "TOOL_CALL_RESULT", messageId: `${id}-result`, ...named, content: "7" });
  return subagentRunId ? events.map((event) => ({ ...event, subagentRunId })) : events;
}

export function anthropicEvents(list) {
  const message = { id: "m", type: "message", role: "assistant", model: "a", content: [], usage: { output_tokens: 0 } };
  const events = [{ type: "message_start", message }];
  let index = 0;
  function add(content_block, deltas, incomplete) {
    events.push({ type: "content_block_start", index, content_block });
    for (const delta of deltas) events.push({ type: "content_block_delta", index, delta });
    events.push({ type: "content_block_stop", index, incomplete });
    if (!incomplete) index++;
  }
  for (const [at, block] of list.entries()) {
    const { kind, pieces, name, fate } = block;
    const id = `call-${at}`;
    if (kind === "text") {
      add(
        { type: "text", text: "" },
        pieces.map((text) => ({ type: "text_delta", text })),
      );
    } else if (kind === "reasoning") {
      const deltas = pieces.map((thinking) => ({ type: "thinking_delta", thinking }));
      add({ type: "thinking", thinking: "", signature: "" }, [...deltas, { type: "signature_delta", signature: id }]);
    } else {
      const deltas = piecesOf(block).map((partial_json) => ({ type: "input_json_delta", partial_json }));
      const type = fate === "provider" ? "server_tool_use" : "tool_use";
      add({ type, id, name, input: {} }, fate === "declined" ? deltas.slice(0, 1) : deltas, fate === "declined");
      if (fate === "provider") add({ type: "web_search_tool_result", tool_use_id: id, content: [] }, []);
      if (fate === "declined") add({ type: "fallback", from: { model: "a" }, to: { model: "b" } }, []);
    }
  }
  const end = { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 1 } };
  return [...events, end, { type: "message_stop" }];
}

/** Text comes before calls, whose pieces may alternate once each has started. */
export function chatCompletionEvents(list, choices) {
  const calls = list.filter(({ kind }) => kind === "call");
  const starts = calls.map(({ name }, index) => ({ index, id: `call-${index}`, type: "function", function: { name } }));
  const pieces = calls.map((call, index) => piecesOf(call).map((text) => ({ index, function: { arguments: text } })));
  const deltas = [
    { role: "assistant" },
    ...list.flatMap((block) => (block.kind === "text" ? block.pieces.map((content) => ({ content })) : [])),
    ...[...starts, ...interleave(pieces, choices)].map((piece) => ({ tool_calls: [piece] })),
  ];
  const chunk = (delta, finish_reason = null) => ({
    id: "c",
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason }],
  });
  return [...deltas.map((delta) => chunk(delta)), chunk({}, calls.length > 0 ? "tool_calls" : "stop")];
}

export function responsesEvents(list) {
  const output = [];
  const events = [];
  for (const [output_index, block] of list.entries()) {
    const id = `item-${output_index}`;
    const send = (name, members) => events.push({ type: `response.${name}`, output_index, item_id: id, ...members });
    const pieces = block.pieces ?? piecesOf(block);
    const text = pieces.join("");
    let item;
    if (block.kind === "call") {
      const [type, member, event] = block.flag
        ? ["custom_tool_call", "input", "custom_tool_call_input"]
        : ["function_call", "arguments", "function_call_arguments"];
      item = { type, id, call_id: `call-${output_index}`, name: block.name, [member]: text };
      send("output_item.added", { item: { ...item, [member]: "" } });
      for (const delta of pieces) send(`${event}.delta`, { delta });
      send(`${event}.done`, { [member]: text });
    } else if (block.kind === "text") {
      const part = { type: "output_text", text, annotations: [] };
      item = { type: "message", id, role: "assistant", status: "completed", content: [part] };
      send("output_item.added", { item: { ...item, content: [] } });
      send("content_part.added", { content_index: 0, part: { ...part, text: "" } });
      for (const delta of pieces) send("output_text.delta", { content_index: 0, delta });
      send("output_text.done", { content_index: 0, text });
    } else {
      item = { type: "reasoning", id, summary: [{ type: "summary_text", text }] };
      send("output_item.added", { item: { ...item, summary: [] } });
      send("reasoning_summary_part.added", { summary_index: 0, part: { type: "summary_text", text: "" } });
      for (const delta of pieces) send("reasoning_summary_text.delta", { summary_index: 0, delta });
    }
    send("output_item.done", { item });
    output.push(item);
  }
  const response = { id: "r", object: "response", status: "in_progress", output: [] };
  return [
    { type: "response.created", response },
    ...events,
    { type: "response.completed", response: { ...response, status: "completed", output } },
  ].map((event, sequence_number) => ({ ...event, sequence_number }));
}
