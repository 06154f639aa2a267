// Every type of event or block that a provider's SDK declares must be read, or listed as harmless. When an update of an
// SDK fails a test here, find out what the new type means for the answer, above all for its calls, before listing it.

import { readdirSync, readFileSync } from "node:fs";
import { EventType } from "@ag-ui/core";
import { bedrock, ChatReducer } from "json-sluice/chat";
import { describe, expect, test } from "vitest";
import { anthropic, candidate, chunk, fold } from "./events.js";

const pathOf = (file) => new URL(`../../../node_modules/${file}`, import.meta.url);
const source = (file) => readFileSync(pathOf(file), "utf8").replace(/\/\*\*.*?\*\//gs, "");
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

/** What stands between the braces of an interface or enum. */
function bodyOf(text, name) {
  const pattern = `^( *)(?:export )?(?:declare )?(?:interface|enum) ${name} (?:extends [^{]*)?\\{(.*?)\\n\\1\\}`;
  return text.match(new RegExp(pattern, "ms"))[2];
}

const membersOf = (text, name) => matches(bodyOf(text, name), /^\s*(\w+)\??:/gm);
const unionOf = (text, name) => text.match(new RegExp(`export type ${name} = ([^;]*);`))[1].split(" | ");

/** The `type` of each interface in a union. */
function typesOf(text, name) {
  return unionOf(text, name).map((member) => {
    const [first, inner] = member.split(".");
    const scope = inner ? text.slice(text.indexOf(`declare namespace ${first} {`)) : text;
    const type = /^\s*type: '(.*?)'/m.exec(bodyOf(scope, inner ?? first))?.[1];
    return type ?? /\n\s*type: '(.*?)'/.exec(bodyOf(text, text.match(`interface ${first} extends (\\w+)`)[1]))[1];
  });
}

const claude = source("@anthropic-ai/sdk/resources/beta/messages/messages.d.ts");
const plainClaude = source("@anthropic-ai/sdk/resources/messages/messages.d.ts");
const claudeTypes = (name) => [...typesOf(claude, `Beta${name}`), ...typesOf(plainClaude, name)];
const responses = source("openai/resources/responses/responses.d.ts");
const completions = source("openai/resources/chat/completions/completions.d.ts");
const google = source("@google/genai/dist/genai.d.ts");
const ollama = source("ollama/src/interfaces.ts");
const awsFolder = "@aws-sdk/client-bedrock-runtime/dist-types/models/";
const aws = readdirSync(pathOf(awsFolder))
  .map((file) => source(awsFolder + file))
  .join("\n");
const awsMembers = (name) =>
  matches(unionOf(aws, name).join(" "), /\.(\w+)Member/g).map((word) => word[0].toLowerCase() + word.slice(1));

function aiTypes(name) {
  const schema = source(`${name}/src/ui-message-stream/ui-message-chunks.ts`);
  return matches(schema, /^ {8}type: z\.literal\('(.*?)'\)/gm);
}

/** Members of a Gemini part that only describe its content. They are kept with it. */
const GEMINI_DETAILS =
  /^(thought|mediaResolution|mediaProcessing|(video|part|speech|document|spreadsheet|audio)Metadata)$/;

// The agents' SDKs bring their whole programs with them, so they are not installed, and these lists are copies: from
// @anthropic-ai/claude-agent-sdk 0.3.358, @openai/codex-sdk 0.169.0 and the schema of Codex's app-server.
const words = (text) => text.trim().split(/\s+/);
const CLAUDE_LINES = words(`
  active_goal assistant auth_status control_cancel_request control_request control_response conversation_reset
  keep_alive prompt_suggestion rate_limit_event result stream_event tool_progress tool_use_summary user`);
const CLAUDE_SYSTEM = words(`
  api_retry background_tasks_changed commands_changed compact_boundary control_request_progress elicitation_complete
  files_persisted hook_progress hook_response hook_started informational init local_command_output memory_recall
  mirror_error model_refusal_fallback model_refusal_no_fallback notification permission_denied plugin_install
  session_state_changed session_writes_lost status task_notification task_progress task_started task_updated
  thinking_tokens worker_shutting_down`);
const EXEC_EVENTS = words(`
  error item.completed item.started item.updated thread.started turn.completed turn.failed turn.started`);
const EXEC_ITEMS = words(`
  agent_message command_execution error file_change mcp_tool_call reasoning todo_list web_search`);
const CODEX_ITEMS = words(`
  agentMessage collabAgentToolCall commandExecution contextCompaction dynamicToolCall enteredReviewMode
  exitedReviewMode fileChange hookPrompt imageGeneration imageView mcpToolCall plan reasoning userMessage webSearch`);

/** An event that reports a failure is read by throwing. */
function isUnread(event, provider) {
  const reducer = new ChatReducer({ provider });
  try {
    reducer.push(event);
  } catch (error) {
    if (error.code !== "provider") throw error;
  }
  reducer.close();
  return "unread" in reducer.state;
}

const typed = (type) => ({ type });

describe.each([
  ["ai 7: events", "ai-sdk", aiTypes("ai"), typed],
  ["ai 6: events", "ai-sdk", aiTypes("ai6"), typed],
  ["AG-UI: events", "ag-ui", Object.values(EventType), typed],
  ["Anthropic: events", "anthropic", claudeTypes("RawMessageStreamEvent"), typed],
  ["Anthropic: blocks", "anthropic", claudeTypes("ContentBlock"), (type) => anthropic.block(0, { type })],
  ["Anthropic: deltas", "anthropic", claudeTypes("RawContentBlockDelta"), (type) => anthropic.delta(0, { type })],
  ["Responses: events", "openai-responses", typesOf(responses, "ResponseStreamEvent"), typed],
  [
    "Responses: items",
    "openai-responses",
    typesOf(responses, "ResponseOutputItem"),
    (type) => ({ type: "response.output_item.done", output_index: 0, item: { type } }),
  ],
  [
    "Gemini: parts",
    "gemini",
    membersOf(google, "Part").filter((name) => !GEMINI_DETAILS.test(name)),
    (name) => candidate([{ [name]: name === "text" ? "Hi" : {} }]),
  ],
  [
    "Responses: content",
    "openai-responses",
    ["output_text", "reasoning_text", "refusal"],
    (type) => ({ type: "response.output_item.done", output_index: 0, item: { type: "message", content: [{ type }] } }),
  ],
  [
    "Chat Completions: content",
    "openai-chat",
    ["text", "thinking", "reference"],
    (type) => chunk({ content: [{ type }] }),
  ],
  ["Claude Code: lines", "claude-code", CLAUDE_LINES, typed],
  ["Claude Code: system lines", "claude-code", CLAUDE_SYSTEM, (subtype) => ({ type: "system", subtype })],
  ["codex exec: events", "codex-exec", EXEC_EVENTS, typed],
  ["codex exec: items", "codex-exec", EXEC_ITEMS, (type) => ({ type: "item.completed", item: { type } })],
  ["Codex: items", "codex", CODEX_ITEMS, (type) => ({ method: "item/completed", params: { item: { type } } })],
  [
    "Codex: news of an item",
    "codex",
    ["outputDelta", "patchUpdated"].map((name) => `fileChange/${name}`).concat("plan/delta"),
    (name) => ({ method: `item/${name.includes("/") ? name : `agentMessage/${name}`}`, params: {} }),
  ],
  ["Bedrock: events", bedrock(), awsMembers("ConverseStreamOutput"), (name) => ({ [name]: {} })],
  [
    "Bedrock: blocks",
    bedrock(),
    awsMembers("ContentBlockStart"),
    (name) => ({ contentBlockStart: { start: { [name]: {} } } }),
  ],
  [
    "Bedrock: deltas",
    bedrock(),
    awsMembers("ContentBlockDelta"),
    (name) => ({ contentBlockDelta: { delta: { [name]: {} } } }),
  ],
])("%s", (_name, provider, types, eventOf) => {
  test("are all known, and a new one is not", () => {
    expect(types.length).toBeGreaterThan(2);
    const novel = ["novel", "response.novel.added", "tool-input-novel", "item.novel", "TOOL_CALL_NOVEL"];
    expect([...types, ...novel].filter((type) => isUnread(eventOf(type), provider))).toEqual(novel);
  });
});

// These formats have one type of event, whose unknown members are kept as provider data. So the test holds the list.
test("Chat Completions: every member of a delta is read", () => {
  const chunks = completions.slice(completions.indexOf("declare namespace ChatCompletionChunk {"));
  expect(membersOf(chunks, "Delta")).toEqual(["audio", "content", "function_call", "refusal", "role", "tool_calls"]);
  expect(fold([chunk({ content: "Hi", novel: 1 })]).providerData).toEqual({ novel: 1 });
});

test("Chat Completions: a call of an unknown type is named", () => {
  const calls = ["function", "custom", "novel"].map((type, index) => ({ index, type }));
  expect(fold([chunk({ tool_calls: calls })]).unread).toEqual(["novel"]);
});

test("Ollama: every member of a message is read or kept", () => {
  const known = ["role", "content", "thinking", "images", "tool_calls", "tool_name", "tool_call_id"];
  expect(known).toEqual(expect.arrayContaining(membersOf(ollama, "Message")));
  expect(fold([{ message: { content: "", novel: 1 }, done: false }]).providerData).toEqual({ novel: 1 });
});

test("unread names each type once, leaves out keep-alives, and is bounded", () => {
  const after = (events) => fold([anthropic.start(), ...events]).unread;
  expect(after([typed("a"), typed("ping"), typed("b"), typed("a")])).toEqual(["a", "b"]);
  expect(after(Array.from({ length: 1000 }, (_, at) => typed(`t${at}`)))).toHaveLength(32);
});
