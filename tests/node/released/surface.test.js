// The exports, options and error codes of commits c5835f9 and 9cbf4b5, which are released, in the built package.
// Rows may be added here, never changed.

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { typeCheck } from "../../support/type-check.js";
import { runAgainstDist } from "./run.js";

const VALUES = {
  "": "JsonParseStream JsonStringifyStream Parser PartialParser StreamError fetchStream init parse parsePartial",
  "/chat": "ChatReducer readChat toMessages toResponse",
  "/rpc": "RpcError RpcErrorCode connectRpc",
  "/log": "Log fieldOf openLog toTime termFor LEVELS",
};

const TYPES = {
  "": `StreamErrorCode StreamErrorDetails FetchOptions ReconnectOptions RequestSettings Retry StreamUrl Chunk Format
    GrammarOptions Meta Operand Operators ParseOptions Progress Schema SchemaIssue Source SourceOptions Where
    ParserOptions PartialOptions PartialState DeepPartial OpenPath ValueIterator OutgoingEvent StringifyOptions
    PathItem Picked PathOptions Paths OutgoingNote`,
  "/chat": `ChatOptions ChatSource ChatReducerOptions ChatState OtherPart Part ProviderName TextPart ToolCallPart
    ToolResultPart Usage MessageProvider Messages ToolResult ResponseOptions ChatWriter DataPart Outcome
    ProviderFunction StreamedState StructuredState`,
  "/rpc": "RequestContext RpcId RpcOptions RpcStreams RpcConnection RpcSocket",
  "/log": `Histogram HistogramOptions LogOptions Query Row ScanOptions ScanProgress TimeRange LogView Matches
    FollowOptions Move MoveOptions RemoteLog RemoteLogOptions CountByOptions Layout Level LogSource Stats StatsOptions
    ValueCounts Wrapper`,
};

const namesOf = (list) => list.split(/\s+/).join(", ");

/** Imports every released value from the entries under `prefix`. */
const importAll = (prefix) =>
  Object.entries(VALUES)
    .map(([entry, names]) => `import { ${namesOf(names)} } from "${prefix}${entry}";`)
    .join("\n");

/** Code for a function that makes `fetch` serve ranges of a text, under the ETag that `version()` gives. */
const SERVE_RANGES = `const serveRanges = (text, version = () => 1) => {
  globalThis.fetch = async (url, init) => {
    const [, first, last] = /(\\d*)-(\\d*)/.exec(new Request(url, init).headers.get("range"));
    const start = first ? Number(first) : Math.max(0, text().length - last);
    const end = first && last ? Math.min(text().length - 1, last) : text().length - 1;
    const headers = { etag: '"' + version() + '"', "content-range": "bytes " + start + "-" + end + "/" + text().length };
    return new Response(text().slice(start, end + 1), { status: 206, headers });
  };
  return new URL("http://127.0.0.1/app.log");
};`;

/** Runs an expression, reads to its end if it is a stream, and gives its result or its error's code as JSON. */
function outcomeOf(expression, prefix = "json-sluice") {
  const program = `${importAll(prefix)}
    const all = async (stream) => { const items = []; for await (const item of stream) items.push(item); return items; };
    const signal = new AbortController().signal;
    const ignore = () => {};
    const grammar = { bigInts: "string", lenient: true, maxRecordBytes: 1000, maxDepth: 10 };
    const waiting = { signal, idleTimeout: 60_000, onProgress: ignore };
    const schema = { "~standard": { validate: (value) => ({ value }) } };
    const records = { ...grammar, signal, onProgress: ignore, format: "sse", path: "$.r[*]", where: { a: { $gt: 1 } },
      pick: ["a"], schema, meta: true, batch: true, onError: ignore, payload: "json", events: ["e"], endMarker: "END",
      requireEnd: true };
    const EVENTS = 'event: e\\nid: 1\\ndata: {"r":[{"a":1},{"a":2,"b":NaN}]}\\n\\ndata: 0\\n\\ndata: END\\n\\n';
    const ANSWER = '{"model":"m","message":{"role":"assistant","content":"Hi"},"done":true}\\n';
    const LOG = '{"at":"2026-05-01 12:00:00","sev":"warn","say":"slow","ms":NaN}\\n{"at":"2026-05-01 12:00:01","sev":"error","say":"down","ms":4}\\n';
    const layout = { time: "at", level: "sev", message: "say", timeZone: "Europe/Paris" };
    ${SERVE_RANGES}
    try { console.log(JSON.stringify(await (${expression}))); } catch (error) {
      console.log(JSON.stringify({ code: error instanceof StreamError ? error.code : String(error) }));
    }`;
  return JSON.parse(runAgainstDist(program));
}

describe.each(["json-sluice", "json-sluice/slim"])("%s", (prefix) => {
  test("exports every released value", () => {
    const names = namesOf(Object.values(VALUES).join(" "));
    expect(outcomeOf(`[${names}].every(Boolean)`, prefix)).toBe(true);
  });

  test("exports every released type", () => {
    const lines = Object.entries(TYPES).map(
      ([entry, names]) => `export type { ${namesOf(names)} } from "${prefix}${entry}";`,
    );
    expect(typeCheck([{ name: "types.ts", code: lines.join("\n") }])).toEqual({ status: 0, stdout: "" });
  });
});

test("the other entries export what they did", () => {
  const code = `
    export { StreamError, type StreamErrorCode, type DeepPartial } from "json-sluice/chat";
    export { JsonLogViewer } from "json-sluice/viewer";
    export type { Chip, OpenOptions, Range, RowKey, ViewerEventMap, ViewerSource, ViewState } from "json-sluice/viewer";
    export { instantiate } from "json-sluice/core.js";`;
  expect(typeCheck([{ name: "types.ts", code }])).toEqual({ status: 0, stdout: "" });
  const program = `
    const [chat, viewer, core] = await Promise.all(["chat", "viewer", "core.js"].map((name) => import("json-sluice/" + name)));
    console.log(typeof chat.StreamError, typeof viewer.JsonLogViewer, typeof core.instantiate);`;
  expect(runAgainstDist(program)).toBe("function function function");
});

test("values of the released types can still be written out", () => {
  const code = readFileSync(new URL("literals-9cbf4b5.ts", import.meta.url), "utf8");
  expect(typeCheck([{ name: "literals.ts", code }])).toEqual({ status: 0, stdout: "" });
});

test("one init with core.wasm serves every slim entry", () => {
  const expression = `(async () => {
    const { readFileSync } = await import("node:fs");
    init(readFileSync(new URL(import.meta.resolve("json-sluice/core.wasm"))));
    return [await all(parse("1")), (await all(readChat(ANSWER))).at(-1).text, (await openLog(new Blob(["1"]))).count];
  })()`;
  expect(outcomeOf(expression, "json-sluice/slim")).toEqual([[1], "Hi", 1]);
});

test.each([
  ["toTime('2026-05-01 12:00:00,250+02')", Date.parse("2026-05-01T10:00:00.250Z")],
  ["toTime(1777636800000250)", 1777636800000.25],
  ["toTime({ $date: 1777636800000.5 })", 1777636800000.5],
  ["fieldOf({ a: { b: 1 } }, 'a.b')", 1],
  ["termFor('status', 200)", "status:200"],
  ["new Log({ layout }).select({ query: 'level:error time>2026-05-01' }).count", 0],
])("%s needs no init", (expression, expected) => {
  expect(outcomeOf(expression, "json-sluice/slim")).toBe(expected);
});

const BATCHES = [[{ value: { a: 2 }, line: 1, offset: 0, event: "e", id: "1" }]];

test.each([
  ["parse", "all(parse(EVENTS, { ...records, ...waiting }))", BATCHES],
  [
    "JsonParseStream",
    "all(new Blob([EVENTS]).stream().pipeThrough(new JsonParseStream({ ...records, ...waiting })))",
    BATCHES,
  ],
  ["Parser", "new Promise((resolve) => new Parser(resolve, records).push(EVENTS))", BATCHES[0]],
  [
    "fetchStream",
    `all(fetchStream("/", { ...records, ...waiting, method: "POST", headers: {}, body: "", request: {}, lastEventId: "0",
      fetch: async () => new Response(EVENTS), reconnect: { maxRetries: 1, delay: 1, maxDelay: 1, onRetry: ignore } }))`,
    BATCHES,
  ],
  [
    "parsePartial",
    `all(parsePartial('See {"a":1,}', { ...grammar, ...waiting }))`,
    [{ value: { a: 1 }, openPath: null, done: true }],
  ],
  [
    "PartialParser",
    `((parser) => (parser.push('{"a":"b'), [parser.value, parser.openPath, parser.done]))(new PartialParser(grammar))`,
    [{ a: "b" }, ["a"], false],
  ],
  [
    "JsonStringifyStream",
    `new Response(ReadableStream.from([{ value: 1 }]).pipeThrough(
      new JsonStringifyStream({ format: "sse", meta: true, endMarker: "END" }))).text()`,
    "data: 1\n\ndata: END\n\n",
  ],
  [
    "readChat",
    `all(readChat(ANSWER, { ...grammar, ...waiting, provider: "ollama", choice: 0, format: "ndjson", onError: ignore }))
      .then((states) => states.at(-1).text)`,
    "Hi",
  ],
  [
    "ChatReducer",
    `((reducer) => (reducer.push(JSON.parse(ANSWER)), reducer.end(), reducer.state.text))(
      new ChatReducer({ ...grammar, provider: "ollama", choice: 0 }))`,
    "Hi",
  ],
  [
    "connectRpc",
    `connectRpc(new TransformStream(), { ...grammar, onRequest: (method, params) => [method, params],
      onNotification: ignore, onError: ignore, versionField: false, cancelMethod: "cancel" }).request("echo", [1], { signal })`,
    ["echo", [1]],
  ],
  [
    "openLog",
    `openLog(new Blob(['{"t":1700000000000,"m":"ab"}\\nbad']), { signal, onProgress: ignore, workers: 0, maxBytes: 1e6 })
      .then(async (log) => {
        const query = { where: { m: "ab" }, text: "a", without: "z", regex: /b/, time: { field: "t", from: 0 }, bad: false };
        const matches = await log.filter({ ...query, signal, onProgress: ignore });
        await log.histogram({ signal, onProgress: ignore, time: "t", by: "m", groups: [["ab"]] });
        return [log.count, log.badCount, await matches.rows(0, 1)];
      })`,
    [2, 1, [{ line: 1, offset: 0, raw: '{"t":1700000000000,"m":"ab"}', value: { t: 1700000000000, m: "ab" } }]],
  ],
  [
    "parse with paths",
    `all(parse('{"n":1,"r":[{"a":1},{"a":2,"b":0}]}', { sniff: false, format: "json", yieldEvery: 5,
      paths: { n: "$.n", r: { path: "$.r[*]", where: { a: 2 }, pick: ["a"], schema, required: true } } }))`,
    [
      { name: "n", path: ["n"], value: 1 },
      { name: "r", path: ["r", 1], value: { a: 2 } },
    ],
  ],
  [
    "JsonStringifyStream with a heartbeat",
    `new Response(ReadableStream.from([{ comment: "hi" }, { value: 1 }]).pipeThrough(
      new JsonStringifyStream({ format: "sse", meta: true, heartbeat: 60_000 }))).text()`,
    ": hi\n\ndata: 1\n\n",
  ],
  [
    "readChat with structured output",
    `all(readChat('<think>Hm</think>{"a":1}', { provider: "text", json: true, schema, thinkTags: true, yieldEvery: 5 }))
      .then((states) => [states.at(-1).object, states.at(-1).parts[0].text])`,
    [{ a: 1 }, "Hm"],
  ],
  [
    "readChat with a writer",
    `all(readChat("event: e\\ndata: 1\\n\\n", { events: ["e"], provider(event, chat, name) {
      chat.reasoning("Hm"); chat.text(name + event); chat.data("d", 1); chat.usage({ inputTokens: 2 });
      chat.toolCall("k", "tide"); chat.toolInput("k", "{}"); chat.toolEnd("k"); chat.toolResult("k", 3, false);
      chat.finish("stop");
    } })).then((states) => states.at(-1)).then(({ text, usage, parts }) => [text, usage.inputTokens, parts.map(({ type }) => type)])`,
    ["e1", 2, ["reasoning", "text", "data", "tool-call", "tool-result"]],
  ],
  [
    "toMessages",
    "all(readChat(ANSWER)).then((states) => toMessages(states.at(-1), []))",
    [{ role: "assistant", content: "Hi" }],
  ],
  [
    "toResponse",
    `all(readChat(toResponse(readChat(ANSWER), { heartbeat: 60_000, onError: ignore })))
      .then((states) => [states.at(-1).provider, states.at(-1).text])`,
    ["ai-sdk", "Hi"],
  ],
  [
    "connectRpc with limits",
    `connectRpc(new TransformStream(), { onRequest: () => 1, maxQueuedBytes: 1000, yieldEvery: 5 }).request("one")`,
    1,
  ],
  [
    "openLog with a layout",
    `openLog([new Blob([LOG])], { layout, lenient: true, yieldEvery: 5, workers: 0, createWorker: ignore }).then(async (log) => {
      const [row] = await (await log.filter({ query: termFor("say", "down") })).rows(0, 1);
      const [stats] = await (await log.filter({ query: "level:error" })).stats("ms", { percentiles: [50], by: "sev", signal });
      const { values } = await log.countBy("sev", { limit: 1, signal });
      const places = [log.indexOfLine(2), log.indexOfOffset(row.offset), log.indexOfTime(row.time)];
      return [row.time, row.level, stats.group, stats.percentiles, values.length, places, (await log.toBlob()).size === LOG.length];
    })`,
    [Date.parse("2026-05-01T10:00:01Z"), "error", "error", [4], 1, [1, 1, 1], true],
  ],
  [
    "openLog with a URL",
    `openLog(serveRanges(() => LOG), { layout, lenient: true, request: () => ({}), from: "end", follow: false, maxBytes: 1e8 })
      .then(async (log) => [log.count, log.size === LOG.length, log.loaded.start, log.isRanged, log.hasEarlier, log.hasLater,
        await log.loadEarlier({ signal }), await log.loadLater({ signal }), await log.seekOffset(0), await log.seekTime(0)])`,
    [2, true, 0, true, false, false, { added: 0, dropped: 0 }, { added: 0, dropped: 0 }, 0, 0],
  ],
])("%s takes every released option", (_, expression, expected) => {
  expect(outcomeOf(expression)).toEqual(expected);
});

test.each([
  ["syntax", 'parse("oops\\n")'],
  ["truncated", 'parse("[1,")'],
  ["encoding", "parse(new Uint8Array([0x22, 0xff, 0x22, 0x0a]))"],
  ["limit", 'parse("[[1]]", { maxDepth: 1 })'],
  ["schema", 'parse("1", { schema: { "~standard": { validate: () => ({ issues: [{ message: "no" }] }) } } })'],
  ["format", 'parse("data: 1\\n\\n", { format: "ndjson" })'],
  ["http", 'parse(new Response("", { status: 500 }))'],
  ["network", 'parse(Promise.reject(new TypeError("Failed to fetch")))'],
  ["timeout", "parse(new ReadableStream(), { idleTimeout: 1 })"],
  ["provider", `readChat('{"error":"no such model"}\\n')`],
  ["wasm", "init(new Uint8Array(1))"],
])("the code %s is still given", (code, stream) => {
  expect(outcomeOf(`all(${stream})`)).toEqual({ code });
});

test("end() rejects as soon as one source fails, though another never ends", () => {
  expect(outcomeOf('new Log().end([new ReadableStream(), new Response("", { status: 404 })])')).toEqual({
    code: "http",
  });
});

test("the code changed is still given", () => {
  const expression = `(async () => {
    let text = LOG.repeat(20_000);
    const log = await openLog(serveRanges(() => text, () => text.length), { from: "end" });
    text = "{}\\n".repeat(100);
    return log.loadEarlier();
  })()`;
  expect(outcomeOf(expression)).toEqual({ code: "changed" });
});
