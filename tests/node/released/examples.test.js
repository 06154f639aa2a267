// The examples of each release still compile against the built package, and still print what they printed.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { modulesOf, typeCheck } from "../../support/type-check.js";
import { runAgainstDist } from "./run.js";

const pageOf = (release) => readFileSync(new URL(`examples-${release}.md`, import.meta.url), "utf8");
/** An ellipsis in an example stands for the reader's own token. */
const exampleNamed = (release, name) =>
  modulesOf(name, pageOf(release).split(`## ${name}\n`)[1])[0].code.replace("…", "token");

/** Runs an example between `before` and `after`, beside `files`, and compares what it prints. */
function expectOutput(release, { name, before = "", after = "", files, prints }) {
  const printed = runAgainstDist([before, exampleNamed(release, name), after].join("\n"), files);
  expect(printed).toEqual(typeof prints === "string" ? prints : expect.stringMatching(prints));
}

/** Code that makes `fetch` give these answers in turn, and then 204. An answer is a body, or a body and its init. */
const serve = (...answers) => `
  const answers = ${JSON.stringify(answers)};
  globalThis.fetch = async () => new Response(...[answers.shift() ?? [null, { status: 204 }]].flat());`;
const sse = (text) => [text, { headers: { "content-type": "text/event-stream" } }];
const chunk = (delta, reason) => ({ choices: [{ index: 0, delta, finish_reason: reason }] });
const chat = (delta, reason) => `data: ${JSON.stringify(chunk(delta, reason))}\n\ndata: [DONE]\n\n`;
const CALL = { tool_calls: [{ index: 0, id: "k", function: { name: "tide", arguments: '{"port":"Oban"}' } }] };
const LOG = '{"level":"error","time":"t","status":500,"http":{"status":500},"m":"timed out"}\n{"level":"info"}\n';

test.each(["c5835f9", "9cbf4b5"])("every example of %s compiles", (release) => {
  expect(typeCheck(modulesOf(release, pageOf(release)))).toEqual({ status: 0, stdout: "" });
});

test.each([
  { name: "readme-1", before: serve('{"a":1}\n2'), prints: "{ a: 1 }\n2" },
  {
    name: "readme-2",
    before: serve("1\n", '{"rows":[{"status":200},{"status":503}]}', chat({ content: "Hi" }, "stop"), "3\n"),
    after: "for (const stream of [values, failed, updates]) for await (const value of stream) console.log(value);",
    prints: "Hi [ { type: 'text', text: 'Hi' } ]\n1\n{ status: 503 }\n3",
  },
  { name: "api-1", before: serve(`${LOG}oops\n`), prints: "t 500" },
  {
    name: "api-2",
    before: "globalThis.WebSocket = class {};",
    after: 'socket.onmessage({ data: "1\\n2" }); socket.onclose();',
    prints: "1\n2",
  },
  { name: "api-3", after: "console.log(parser.value, parser.done);", prints: "{ city: 'Seoul' } true" },
  {
    name: "errors-1",
    before: `${serve(['{"error":"slow down"}', { status: 429 }])} console.error = console.log;`,
    prints: "429 { error: 'slow down' }",
  },
  {
    name: "chat-1",
    before: serve(chat({ content: "Hi" }, "stop")),
    after: 'const element = {}; await ask("", element, new AbortController().signal); console.log(element);',
    prints: "{ textContent: 'Hi' }",
  },
  {
    name: "chat-2",
    after: `await runCalls(new Response(${JSON.stringify(chat(CALL, "tool_calls"))}), console.log);`,
    prints: "tide { port: 'Oban' }",
  },
  {
    name: "chat-3",
    after: `
      const socket = new EventTarget();
      follow(socket, (state) => console.log(state.text));
      socket.dispatchEvent(new MessageEvent("message", { data: '${JSON.stringify(chunk({ content: "Hi" }))}' }));`,
    prints: "Hi",
  },
  { name: "connections-1", before: serve(sse("retry: 1\ndata: 1\n\n"), sse("data: 2\n\n")), prints: "1\n2" },
  {
    name: "connections-2",
    before: `${serve(sse("data: 1\n\ndata: [DONE]\n\n"))} globalThis.currentToken = async () => "token";`,
    prints: "1",
  },
  { name: "connections-3", before: serve('{"id":1}\n{"id":2}\n'), prints: "1\n2" },
  {
    name: "logs-1",
    after: `await showFailures(new Blob([${JSON.stringify(LOG)}]), new AbortController().signal);`,
    prints: /^1\n1 of 2\n1 \{\s+level: 'error'/,
  },
  {
    name: "logs-2",
    after: `await tail(new Blob([${JSON.stringify(LOG)}]).stream());`,
    prints: "1 errors, 0 old rows dropped",
  },
  { name: "migrating-1", before: serve(sse("retry: 1\nid: 4\nevent: tick\ndata: 1\n\n")), prints: "tick 4 1" },
  { name: "migrating-2", files: { "export.json": '{"rows":[1,2]}' }, prints: "1\n2" },
  {
    name: "recipes-1",
    after: 'console.log(await respond(ReadableStream.from([{ value: 1, event: "tick", id: 4 }])).text());',
    prints: "event: tick\nid: 4\ndata: 1\n\ndata: [DONE]",
  },
  {
    name: "runtimes-1",
    before: `
      import { readFileSync } from "node:fs";
      const wasm = readFileSync(new URL(import.meta.resolve("json-sluice/core.wasm")));
      const headers = { "content-type": "application/wasm" };
      globalThis.fetch = async (url) => (url === "/events" ? new Response("7") : new Response(wasm, { headers }));`,
    prints: "7",
  },
])("$name of c5835f9 prints what it did", (example) => expectOutput("c5835f9", example));

const response = (text) => `new Response(${JSON.stringify(text)})`;
const anthropicAnswer = (block, reason) => [
  { type: "message_start", message: { id: "m", role: "assistant", content: [] } },
  { type: "content_block_start", index: 0, content_block: block },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: reason } },
  { type: "message_stop" },
];
const ANTHROPIC_ANSWERS = [
  anthropicAnswer({ type: "tool_use", id: "k", name: "tide", input: { port: "Oban" } }, "tool_use"),
  anthropicAnswer({ type: "text", text: "High" }, "end_turn"),
];

test.each([
  {
    name: "readme-1",
    before: serve("1\n", '{"rows":[{"status":200},{"status":503,"id":9007199254740993}]}'),
    after: "for await (const row of failed) console.log(row);",
    prints: "1\n{ status: 503, id: 9007199254740993n }",
  },
  {
    name: "readme-2",
    before: serve(chat({ content: "Hi" }, "stop")),
    prints: /Hi \[ \{ type: 'text', text: 'Hi' \} \]$/,
  },
  {
    name: "readme-3",
    before: serve('{"level":"error","path":"/a"}\n{"level":"info","status":200}\n'),
    prints: "{ values: [ { value: '/a', count: 1 } ], other: 0, missing: 0 }",
  },
  { name: "api-2", before: serve('{"meta":{},"rows":[{"id":1}]}'), prints: "[ 'rows', 0 ] 1" },
  {
    name: "chat-2",
    before: "globalThis.run = async (name, input) => input.port;",
    after: `
      const answers = ${JSON.stringify(ANTHROPIC_ANSWERS)};
      const messages = [];
      await converse({ messages: { create: async () => ReadableStream.from(answers.shift()) } }, "m", messages);
      console.log(messages.map(({ role, content }) => role + " " + (content[0].content ?? content[0].type)).join());`,
    prints: "assistant tool_use,user Oban,assistant text",
  },
  {
    name: "chat-3",
    after: `
      const output = {};
      await showTides(${response(chat({ content: '{"port":"Oban","heights":[1,2]}' }, "stop"))}, output);
      console.log(output.textContent);`,
    prints: "Oban: 1, 2",
  },
  {
    name: "chat-4",
    before: serve(chat({ content: "Hi" }, "stop")),
    after: 'console.log(await relay("/", {}).text());',
    prints: /"type":"text-delta".*"delta":"Hi"[\s\S]*"type":"finish"[\s\S]*\[DONE\]$/,
  },
  {
    name: "chat-5",
    after: `
      let last;
      for await (last of follow(${response('event: token\ndata: {"text":"Hi"}\n\nevent: sources\ndata: [1]\n\nevent: end\ndata: {}\n\n')}));
      console.log(last.text, last.parts[1].value, last.done);`,
    prints: "Hi [ 1 ] true",
  },
  {
    name: "logs-1",
    after: `await investigate([new File(['{"time":1e12,"level":"error","msg":"timed out","status":1,"path":"/a","duration_ms":7}'], "a.log")]);`,
    prints: /^1000000000000 error timed out\n[\s\S]*'\/a'[\s\S]* 7 /,
  },
  {
    name: "logs-2",
    after: `await tail(new Blob([${JSON.stringify(LOG)}]).stream());`,
    prints: "1 errors, 0 old rows dropped",
  },
  { name: "migrating-3", prints: "{ id: 1 }\n{ id: 2 }" },
  { name: "migrating-4", before: serve(chat({ content: "Hi" }, "stop")), prints: /Hi 1$/ },
  {
    name: "recipes-1",
    after: 'console.log(await respond(ReadableStream.from([{ value: 1, event: "tick" }])).text());',
    prints: "event: tick\ndata: 1\n\ndata: [DONE]",
  },
  {
    name: "runtimes-2",
    before: "delete globalThis.WebAssembly;",
    after: 'console.log((await (await import("json-sluice")).parse("7").next()).value);',
    prints: "7",
  },
])("$name of 9cbf4b5 prints what it did", (example) => expectOutput("9cbf4b5", example));
