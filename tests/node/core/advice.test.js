// An error's advice names only options that the called function takes, and that are not on already.

import { PartialParser, parse, parsePartial } from "json-sluice";
import { expect, test } from "vitest";
import { collect, settle } from "../../support/streams.js";
import { errorOf, logOf } from "./support/read.js";

test.each([
  ["onError", "oops\n", {}],
  ["lenient", "oops\n", { lenient: true }],
  ["events", "data: oops\n\n", { events: ["message"] }],
  ["path", '{"a":"0123456789"}\n', { path: "$.a" }],
  ["path", '{"a":"0123456789"}\n', { paths: { a: "$.a" } }],
])("%s is advised until it is on", (option, input, options) => {
  const maxRecordBytes = 8;
  expect(errorOf(input, { maxRecordBytes }).message).toContain(option);
  const [{ reported, thrown }] = logOf(input, { maxRecordBytes, ...options });
  expect((reported ?? thrown).message).not.toContain(option);
});

test.each([
  ['"0123456789"', /Raise maxRecordBytes\. It starts/],
  ["[1,]", /lenient: true/],
  ['{"a":1}{', /^(?!.*(format|onError|path))/],
])("a partial value's advice for %s names only its own options", (input, message) => {
  expect(() => new PartialParser({ maxRecordBytes: 10 }).push(input)).toThrow(message);
});

test("prose with no value is not blamed on the connection", () => {
  const parser = new PartialParser({ lenient: true });
  parser.push("I cannot help with that.");
  expect(() => parser.end()).toThrow(/ends before any JSON object or array. It starts "I cannot help/);
});

test("text payloads from a body labelled as another format are an error, and never objects", async () => {
  const response = new Response('{"a":1}\n', { headers: { "content-type": "application/x-ndjson" } });
  await expect(collect(parse(response, { payload: "text" }))).rejects.toThrow(/is not SSE. Check the URL, and payload/);
});

test("a null body holds no values", async () => {
  expect(await collect(parse(new Response(null).body))).toEqual([]);
});

test.each([
  "https://user:secret@example.com/rows?key=secret",
  "/api/rows",
  "./rows.json",
  "rows.ndjson",
  "api/rows",
  "2026.jsonl",
])("the text %s gets the advice to fetch it", async (text) => {
  const readers = [parse(text), parse(text, { path: "$[*]" }), parse(text, { format: "sse" }), parsePartial(text)];
  for (const values of readers) {
    const { message } = (await settle(values)).error;
    expect(message).toContain("fetch(url)");
    expect(message).not.toContain("secret");
  }
});

test.each(["oops", "1.e", "// note", '{"a":"/b"', new Response("/login")])(
  "%s is not taken for an address",
  async (source) => {
    expect((await settle(parse(source))).error.message).not.toContain("fetch");
  },
);

test.each([
  ["a plain line", '{"a":1}\noops\n{"a":2}\n'],
  ["a line that was cut", '{"a":1}\n{"a":\n{"a":2}\n'],
])("onError with a path is told of the format that can skip %s", async (_, text) => {
  const options = { path: "$.a", onError() {} };
  const { message } = (await settle(parse(text, options))).error;
  expect(message).toContain('format: "ndjson"');
  expect(message).not.toContain("lenient");
  expect(await collect(parse(text, { ...options, format: "ndjson" }))).toEqual([1, 2]);
  expect((await settle(parse(text, { ...options, format: "json" }))).error.message).not.toContain("ndjson");
});

test.each([
  ["```json\n{}\n```", "no comments or Markdown fences"],
  ['{\n  // note\n  "rows": []\n}', "no comments or Markdown fences"],
  ['{"a":"\\#"}', "stray escapes"],
  ['[{"rows":[]}]', "It is an array"],
])("the document %j gets its own cause", async (text, cause) => {
  expect((await settle(parse(text, { path: "$.rows[*]", required: true }))).error.message).toContain(cause);
});
