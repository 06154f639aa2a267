import { createReadStream } from "node:fs";
import { PassThrough } from "node:stream";
import { deflateRawSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { Inflate } from "fflate/browser";
import { StreamError } from "json-sluice";
import { Log, openLog } from "json-sluice/log";
import { describe, expect, test, vi } from "vitest";
import { leftOver } from "../../../js/log/source/gunzip.js";
import { LiveLog } from "../../../js/log/viewer.js";
import { errorFrom, postableError } from "../../../js/worker/thread.js";
import { encode, splitAtRandom, streamOf } from "../../support/streams.js";
import { rowsOf } from "./reference.js";

const numbers = (count) => Array.from({ length: count }, (_, at) => `${at}\n`).join("");
const valuesOf = async (view) => (await rowsOf(view)).map((row) => row.value);

describe("gzip", () => {
  test("is read through members and zero padding, wherever it is cut", async () => {
    const member = fc.tuple(fc.nat(50), fc.constantFrom(0, 1, 700));
    const property = fc.asyncProperty(fc.array(member, { minLength: 1 }), fc.nat(), async (members, seed) => {
      const bytes = Buffer.concat(members.flatMap(([count, zeros]) => [gzipSync(numbers(count)), Buffer.alloc(zeros)]));
      const expected = members.map(([count]) => numbers(count)).join("");
      for (const source of [new Blob([bytes]), streamOf(splitAtRandom(bytes, seed))]) {
        expect(await (await (await openLog(source)).toBlob()).text()).toBe(expected);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("is read at every level, with every optional part of a header", async () => {
    const text = numbers(40_000);
    for (const level of [0, 1, 9]) {
      const plain = gzipSync(text, { level });
      const header = [
        ...plain.subarray(0, 3),
        2 + 4 + 8 + 16,
        ...plain.subarray(4, 10),
        3,
        0,
        ...encode("a\0bapp.log\0note\0xx"),
      ];
      const chunks = [...header.map((byte) => Uint8Array.of(byte)), ...splitAtRandom(plain.subarray(10), level, 300)];
      expect(await (await (await openLog(streamOf(chunks))).toBlob()).text()).toBe(text);
    }
  });

  test("is never taken for whole when it is cut, or has a wrong bit", async () => {
    const bytes = gzipSync(numbers(60));
    for (let at = 10; at < bytes.length; at++) {
      await expect(openLog(new Blob([bytes.subarray(0, at)]))).rejects.toMatchObject({ code: "truncated" });
      await expect(openLog(new Blob([bytes.with(at, bytes[at] ^ 1)]))).rejects.toThrow(/gzip data/);
    }
  });

  test("that is large reports its progress in its own bytes", async () => {
    const blob = new Blob([gzipSync(`"${"x".repeat(97)}"\n`.repeat(200_000))]);
    const reports = [];
    const log = await openLog(blob, { onProgress: (progress) => reports.push(progress) });
    expect([log.badCount, reports.at(-1)]).toEqual([0, { bytes: blob.size, total: blob.size, count: 200_000 }]);
  });

  test.each([
    ["truncated", (bytes) => bytes.subarray(0, -4)],
    ["format", (bytes) => bytes.map((byte, at) => (at === bytes.length - 6 ? byte ^ 1 : byte))],
    ["format", (bytes) => Buffer.concat([bytes, encode("more")])],
  ])("that is damaged throws %s, and keeps the rows before that (%#)", async (code, damage) => {
    const log = new Log();
    await expect(log.end(new Blob([damage(gzipSync(numbers(1000)))]))).rejects.toMatchObject({ code });
    expect(log.count).toBe(1000);
  });

  test("is cut into members by fflate's private state, which must still mean what it did", () => {
    const advice = "fflate has changed its private members `s` or `p`. Mend leftOver in js/log/source/gunzip.ts";
    for (const level of [0, 1, 9]) {
      const packed = deflateRawSync(numbers(5000), { level });
      const inflate = new Inflate(() => {});
      inflate.push(packed.subarray(0, -1));
      expect(leftOver(inflate), advice).toBeUndefined();
      inflate.push(Uint8Array.of(packed.at(-1), 7, 8, 9));
      expect(leftOver(inflate), advice).toEqual(Uint8Array.of(7, 8, 9));
    }
  });

  test("is named when it is appended", async () => {
    const log = new Log();
    await expect(log.append(gzipSync("{}\n")).then(() => log.end())).rejects.toThrow(/gzip/);
  });
});

describe("a stream", () => {
  test("has rows while it is open, and keeps them when it breaks", async () => {
    const log = new Log();
    let controller;
    const ending = log.end(new ReadableStream({ start: (given) => (controller = given) }));
    controller.enqueue(encode('1\n{"a"'));
    await new Promise((resolve) => log.subscribe(resolve));
    controller.error(new TypeError("terminated"));
    await expect(ending).rejects.toMatchObject({ code: "network" });
    expect(await rowsOf(log)).toMatchObject([{ value: 1 }, { error: { code: "truncated" } }]);
  });

  test.each(["signal", "close"])("is cancelled by %s", async (way) => {
    const aborter = new AbortController();
    let isCancelled = false;
    const log = new Log({ signal: aborter.signal });
    const ending = log.end(
      new ReadableStream({ start: (given) => given.enqueue(encode("1\n")), cancel: () => (isCancelled = true) }),
    );
    await new Promise((resolve) => log.subscribe(resolve));
    way === "signal" ? aborter.abort() : log.close();
    await expect(ending).rejects.toMatchObject({ name: "AbortError" });
    expect(isCancelled).toBe(true);
  });
});

describe("a Node.js stream", () => {
  test("fails with its own error", async () => {
    await expect(openLog(createReadStream("no/such.log"))).rejects.toMatchObject({ code: "ENOENT" });
  });

  test("is destroyed by close(), while it is silent", async () => {
    const stream = new PassThrough();
    const log = new Log();
    const ending = log.end(stream);
    stream.write("1\n");
    await new Promise((resolve) => log.subscribe(resolve));
    log.close();
    await expect(ending).rejects.toMatchObject({ name: "AbortError" });
    expect(stream.destroyed).toBe(true);
  });
});

describe("a response that is labelled as events", () => {
  const labelled = (body) => new Response(body, { headers: { "content-type": "text/event-stream" } });

  test.each([
    ['{"a":1}\n{"a":2}\n', ['{"a":1}', '{"a":2}']],
    ["INFO: started\n", ["INFO: started"]],
    ["1", ["1"]],
    ["\ufeff\n: hello\n\nid: 1\ndata: 2\n\n", ["2"]],
    ["retry: 5\n\ndata: 2\n\n", ["2"]],
    ["", []],
  ])("is read as what it holds: %j", async (text, lines) => {
    const bytes = Array.from(new TextEncoder().encode(text), (byte) => Uint8Array.of(byte));
    const log = await openLog(labelled(ReadableStream.from(bytes)));
    expect((await log.rows(0, log.count)).map(({ raw }) => raw)).toEqual(lines);
  });

  test.each(["", "data: 1\n\n", "1\n"])("is cancelled by close(), after %j", async (text) => {
    const cancel = vi.fn();
    const start = (controller) => controller.enqueue(new TextEncoder().encode(text));
    const body = new ReadableStream({ start, cancel });
    const log = new Log();
    const ending = log.end(labelled(body));
    await vi.waitFor(() => expect([body.locked, log.count]).toEqual([true, text ? 1 : 0]));
    log.close();
    await expect(ending).rejects.toMatchObject({ name: "AbortError" });
    await vi.waitFor(() => expect(cancel).toHaveBeenCalled());
  });
});

describe("of several sources, one that fails", () => {
  const refused = () => new Response("No such log", { status: 404 });

  test("is thrown at once, and the others are read to their end", async () => {
    const other = new PassThrough();
    const log = new Log();
    await expect(log.end([other, refused()])).rejects.toMatchObject({ status: 404 });
    expect(log.notes).toEqual([expect.stringMatching(/^Rows are missing. log 2: .*404/)]);
    other.end("1\n2\n");
    await vi.waitFor(async () => expect(await valuesOf(log)).toEqual([1, 2]));
  });

  test("leaves the signal able to stop the others", async () => {
    const other = new PassThrough();
    const aborter = new AbortController();
    const log = new Log({ signal: aborter.signal });
    await expect(log.end([refused(), other])).rejects.toMatchObject({ status: 404 });
    aborter.abort();
    await vi.waitFor(() => expect(other.destroyed).toBe(true));
  });

  test("stops the others at once under openLog, which gives no log", async () => {
    const other = new PassThrough();
    await expect(openLog([other, refused()])).rejects.toMatchObject({ status: 404 });
    await vi.waitFor(() => expect(other.destroyed).toBe(true));
  });
});

describe("with maxBytes, a line over the size limit is one row", () => {
  const megabyte = Buffer.alloc(2 ** 20, "x");
  const pieces = ['1\n"start', ...Array(80).fill(megabyte), '"\n2\n'].map((piece) => Buffer.from(piece));

  test.each([
    ["of a Blob", () => new Blob(pieces)],
    ["of a stream", () => streamOf(pieces)],
  ])("%s", async (_, source) => {
    const log = await openLog(source(), { maxBytes: 1e6 });
    const rows = await rowsOf(log);
    expect(rows).toMatchObject([
      { value: 1 },
      { line: 2, offset: 2, error: { code: "limit", message: expect.stringMatching(/Raise maxBytes/) } },
      { value: 2, line: 3, offset: 80 * 2 ** 20 + 10 },
    ]);
    expect(await (await log.toBlob()).text()).toBe(rows.map(({ raw }) => `${raw}\n`).join(""));
  });
});

test("a tail that is indexed again keeps its rows, their lines and its count of dropped rows", async () => {
  const options = { layout: "auto", maxBytes: 4000 };
  const stream = new PassThrough();
  const tail = new LiveLog(options, { signal: new AbortController().signal, onChange: () => {} });
  const reading = tail.read(stream);
  stream.write(numbers(1000).replace(/\d+/g, '{"n":"$&"}'));
  stream.write('{"n":"10');
  await vi.waitFor(() => expect(tail.log.count + tail.log.dropped).toBe(1000));
  const { dropped } = tail.log;
  await tail.reindex({ ...options, layout: { message: "n" } });
  expect([tail.log.dropped, tail.log.count]).toEqual([dropped, 1000 - dropped]);
  stream.end('00"}\n');
  await reading;
  await tail.feeder.flush(true);
  const rows = await rowsOf(tail.log);
  expect([dropped > 0, rows.at(-1).message]).toEqual([true, "1000"]);
  expect(rows.filter(({ line, message }) => `${line - 1}` !== message)).toEqual([]);
});

// The JavaScript core never tries one.
test.runIf(globalThis.WebAssembly)("a worker that cannot start gets a note, on the log and its matches", async () => {
  const createWorker = () => {
    throw new Error("Refused");
  };
  const log = await openLog(new Blob(["1\n"]), { createWorker });
  expect(log.notes).toEqual([]);
  const matches = await log.filter({ regex: /1/ });
  expect(matches.count).toBe(1);
  for (const { notes } of [log, matches]) expect(notes).toEqual([expect.stringMatching(/worker.*regular expression/)]);
});

test("a Response is read, unless it is a refusal", async () => {
  expect(await valuesOf(await openLog(new Response("1\n2")))).toEqual([1, 2]);
  expect((await openLog(new Response(null, { status: 204 }))).count).toBe(0);
  await expect(openLog(new Response("No such log", { status: 404 }))).rejects.toMatchObject({
    code: "http",
    status: 404,
  });
});

test("under a layout, a long first line is a row as soon as it ends", async () => {
  const log = new Log({ layout: "auto" });
  await log.append(JSON.stringify({ msg: "x".repeat(10_000) }));
  await log.append("\n");
  expect(log.count).toBe(1);
});

test("a timer has its turn between lines that are appended in a loop", async () => {
  const log = new Log({ signal: AbortSignal.timeout(1) });
  const appendMany = async () => {
    for (let count = 0; count < 1e6; count++) await log.append("1\n");
  };
  await expect(appendMany()).rejects.toMatchObject({ name: "TimeoutError" });
});

test("lines that are appended one by one make few segments", async () => {
  const log = new Log();
  for (let at = 0; at < 20_000; at++) await log.append(`{"n":${at}}\n`);
  let segments = 0;
  await log.filter({ bad: false, onProgress: () => segments++ });
  expect([log.count, segments]).toEqual([20_000, 4]);
  expect(await log.rows(19_999, 20_000)).toMatchObject([{ line: 20_000, value: { n: 19_999 } }]);
});

test("an error keeps its code and details on its way from a worker", () => {
  const sent = new StreamError("http", "Refused.", { status: 403, body: "no", headers: new Headers({ a: "b" }) });
  const received = errorFrom(structuredClone(postableError(sent)));
  expect(received).toBeInstanceOf(StreamError);
  expect([received.code, received.message, received.status, received.headers.get("a")]).toEqual([
    "http",
    "Refused.",
    403,
    "b",
  ]);
});
