import { mkdtempSync, openAsBlob, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { runInNewContext } from "node:vm";
import { parse, parsePartial } from "json-sluice";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { collect, encode, settle, split, streamOf } from "../../support/streams.js";
import { manualSource, settled } from "./support/sources.js";

const TEXT = '{"a":"é🌙"}\n[20]\n';
const VALUES = [{ a: "é🌙" }, [20]];
const padded = () => encode(`xx${TEXT}yy`).buffer;
const typed = (body, type) => new Response(body, { headers: { "content-type": type } });

function shared() {
  const buffer = new SharedArrayBuffer(encode(TEXT).length);
  new Uint8Array(buffer).set(encode(TEXT));
  return buffer;
}

function* reusingOneBuffer() {
  const buffer = new Uint8Array(1);
  for (const byte of encode(TEXT)) yield buffer.fill(byte);
}

async function* generate() {
  yield* split(TEXT, 1);
}

test.each(
  Object.entries({
    "a string": () => TEXT,
    "an ArrayBuffer": () => encode(TEXT).buffer,
    "a SharedArrayBuffer": shared,
    "part of a buffer, as a DataView": () => new DataView(padded(), 2, 20),
    "part of a buffer, as a Uint16Array": () => new Uint16Array(padded(), 2, 10),
    "a Node.js Buffer": () => Buffer.from(TEXT),
    "a buffer of another realm": () => runInNewContext(`new Uint8Array([${encode(TEXT)}]).buffer`),
    "a Blob": () => new Blob([TEXT]),
    "a Response": () => new Response(TEXT),
    "a promise of a Response": async () => new Response(TEXT),
    "a ReadableStream": () => streamOf(split(encode(TEXT), 3)),
    "a Node.js stream": () => Readable.from(split(Buffer.from(TEXT), 3)),
    "strings and bytes mixed": () => [
      '{"a":"',
      encode("é"),
      "\ud83c",
      new Uint8Array(),
      "",
      '\udf19"}\n',
      encode("[20]"),
    ],
    "a generator that reuses its buffer": reusingOneBuffer,
    "an async generator": generate,
  }),
)("reads %s", async (_, source) => {
  expect(await collect(parse(source()))).toEqual(VALUES);
});

test.each([undefined, 5, {}, () => {}])("refuses %s as a source", (source) => {
  expect(() => parse(source)).toThrow(/source must be/);
});

test("a surrogate pair is whole at any place in a long string", async () => {
  for (const text of ["", "x", "xx"].map((shift) => shift + "🌙".repeat(50_000))) {
    expect(await collect(parse(`"${text}"`))).toEqual([text]);
  }
});

test("leaving the loop closes a generator and destroys a Node.js stream", async () => {
  const onClosed = vi.fn();
  function* lines() {
    try {
      for (;;) yield "1\n";
    } finally {
      onClosed();
    }
  }
  const stream = new Readable({ read: () => stream.push("1\n") });
  for (const source of [lines(), stream]) for await (const _ of parse(source)) break;
  await settled();
  expect([onClosed.mock.calls.length, stream.destroyed]).toEqual([1, true]);
});

test("return() ends a read that is waiting, and unlocks the stream", async () => {
  const { stream } = manualSource();
  const values = parse(stream);
  const waiting = values.next();
  await values.return();
  expect([await waiting, stream.locked]).toEqual([{ value: undefined, done: true }, false]);
});

test("a state that was held back comes before the source's failure", async () => {
  const members = Array.from({ length: 1000 }, (_, n) => `"k${n}":0,`).join("");
  function* breaking() {
    yield* [`{${members}`, '"last":true,'];
    throw "broken";
  }
  const { values, error } = await settle(parsePartial(breaking()));
  expect([values.at(-1).value.last, error]).toEqual([true, "broken"]);
});

test("onProgress has a total where the size is known", async () => {
  for (const source of [new Blob([TEXT]), encode(TEXT)]) {
    const onProgress = vi.fn();
    await collect(parse(source, { onProgress }));
    expect(onProgress.mock.lastCall).toEqual([{ bytes: 20, values: 2, total: 20 }]);
  }
});

test.each([
  ["a Blob", (blob) => blob],
  ["a Response made of a Blob", (blob) => new Response(blob)],
])("%s whose file has changed says so", async (_, sourceOf) => {
  const folder = mkdtempSync(join(tmpdir(), "sluice-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "rows.ndjson");
  writeFileSync(file, TEXT);
  const blob = await openAsBlob(file);
  writeFileSync(file, TEXT + TEXT);
  const { error } = await settle(parse(sourceOf(blob)));
  expect(error).toMatchObject({ code: "changed", message: expect.stringMatching(/^The file.*Open it again/) });
});

describe("auto", () => {
  // Without its Content-Type, each of these would be read as something else.
  test.each([
    ["Text/Event-Stream; charset=utf-8", "hello\ndata: 1\n\n"],
    ["application/x-ndjson", "[\n1\n"],
    ["application/ndjson", "[\n1\n"],
    ["application/jsonl", "[\n1\n"],
    ["application/x-jsonlines", "[\n1\n"],
    ["application/json-seq", "x\x1e1\n"],
    ["application/geo+json-seq", "x\x1e1\n"],
  ])("goes by the Content-Type %s", async (type, body) => {
    expect(await collect(parse(typed(body, type), { onError() {} }))).toEqual([1]);
  });

  test.each(["application/json", "text/plain", "text/html"])("goes by the bytes under %s", async (type) => {
    for (const body of ["1\n2\n", "data: 1\n\ndata: 2\n\n", "\x1e1\n\x1e2\n"]) {
      expect(await collect(parse(typed(body, type)))).toEqual([1, 2]);
    }
  });

  test("gives way to a stated format", async () => {
    expect(await collect(parse(typed("1\n", "text/event-stream"), { format: "ndjson" }))).toEqual([1]);
  });

  test("names an HTML page, whatever onError says", async () => {
    const { error } = await settle(parse(typed("\n<!doctype html><p>Log in", "text/html"), { onError() {} }));
    expect(error).toMatchObject({ code: "format", body: expect.stringContaining("<!doctype") });
    expect(error.message).toContain("HTML");
  });
});
