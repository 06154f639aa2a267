import fc from "fast-check";
import { parse } from "json-sluice";
import { Log, openLog } from "json-sluice/log";
import { describe, expect, test } from "vitest";
import { indexRange } from "../../../js/log/index/range.js";
import { readingOf } from "../../../js/log/index/reading.js";
import { openStretch, readBytes } from "../../../js/log/source/bytes.js";
import { hasData, listData, readData } from "../../support/data.js";
import { collect, decode, encode, splitAtRandom } from "../../support/streams.js";
import { allRows, linesOf, ndjson, referenceRows } from "./reference.js";

const reading = readingOf({});
const open = (...parts) => openLog(new Blob(parts));

const line = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.stringify(value).replace(/\d{16,}/g, "1")),
  fc.constantFrom(
    "",
    " \t",
    "\ufeff",
    "\ufeff{}",
    "\ufeff\ufeff{}",
    " [1] ",
    "{",
    '"open',
    "1 2",
    "data: 1",
    ":",
    "\x1e{}",
    '"😀é"',
  ),
);
const logText = fc
  .tuple(fc.array(fc.tuple(line, fc.constantFrom("\n", "\r\n", "\r")), { maxLength: 12 }), line)
  .map(([lines, last]) => lines.flat().join("") + last);

describe("rows", () => {
  test("equal the non-blank lines, each read by JSON.parse", async () => {
    const property = fc.asyncProperty(logText, async (text) => {
      const log = await open(text);
      const expected = referenceRows(text);
      expect(await allRows(log)).toEqual(expected);
      expect(log.badCount).toBe(expected.filter((row) => row.isBad).length);
      expect(await (await log.toBlob()).text()).toBe(decode(encode(expected.map((row) => `${row.raw}\n`).join(""))));
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("do not depend on where appended text or bytes are cut", async () => {
    const property = fc.asyncProperty(logText, fc.nat(), fc.boolean(), async (text, seed, asBytes) => {
      const log = new Log();
      for (const piece of splitAtRandom(asBytes ? encode(text) : text, seed, 12)) log.append(piece);
      await log.end();
      expect(await allRows(log)).toEqual(referenceRows(text));
    });
    await fc.assert(property, { seed: 2, numRuns: 150 });
  });

  test("each fall in exactly one range, wherever two ranges meet", async () => {
    const property = fc.asyncProperty(logText, fc.nat(), async (text, seed) => {
      const source = new Blob([text, "\n0"]);
      const cut = 1 + (seed % (source.size - 1));
      const ranges = [
        { source, from: 0, to: cut },
        { source, from: cut, to: source.size },
      ];
      const segments = (await Promise.all(ranges.map((range) => indexRange({ ...range, reading }, readBytes)))).filter(
        Boolean,
      );
      const starts = segments.flatMap(({ start, index }) =>
        [...index].filter((_, at) => at % 3 === 0).map((at) => start + at),
      );
      const expected = referenceRows(`${text}\n0`);
      expect(starts).toEqual(expected.map((row) => row.offset));
      expect(segments.reduce((sum, segment) => sum + segment.lineEnds, 1)).toBe(expected.at(-1).line);
    });
    await fc.assert(property, { seed: 3, numRuns: 500 });
  });

  test("keep their numbers when a CRLF is cut between two segments", async () => {
    const log = new Log();
    const long = JSON.stringify("x".repeat(100_000));
    for (const piece of [`${long}\r`, "\n", "1\r", `\n${long}\r`, "\n2"]) await log.append(piece);
    await log.end();
    expect(await allRows(log)).toEqual(referenceRows(`${long}\r\n1\r\n${long}\r\n2`));
  });

  test.each(["\n", "\r\n", "\r"])("can be longer than a segment, with %j for a line end", async (end) => {
    const text = ["1", JSON.stringify("é".repeat(2_600_000)), "oops", "2", ""].join(end);
    const rows = await allRows(await open(text));
    const brief = ({ line, offset, raw, value }) => [line, offset, raw.length, String(value).length];
    expect(rows.map(brief)).toEqual(referenceRows(text).map(brief));
  });

  test("keep a big integer's digits", async () => {
    const [row] = await (await open('{"id":9007199254740993,"n":1}')).rows(0, 1);
    expect(row.value).toEqual({ id: 9007199254740993n, n: 1 });
  });

  test("are cut to the count, and refuse a range that is not one", async () => {
    const log = await open("1\n\n2\n3\n");
    expect((await log.rows(1, 99)).map((row) => row.value)).toEqual([2, 3]);
    expect(await log.rows(7, 9)).toEqual([]);
    expect([1, 2, 3, 5].map((line) => log.indexOfLine(line))).toEqual([0, 1, 1, 3]);
    await expect(log.rows(-1, 2)).rejects.toThrow(TypeError);
    await expect(log.rows(0)).rejects.toThrow(TypeError);
  });

  test.skipIf(!hasData)("of real files equal what parse gives", async () => {
    for (const name of listData("ndjson", /mongod|japanese|go_test/)) {
      const blob = new Blob([readData(name)]);
      const log = await openLog(blob);
      const rows = (await log.rows(0, log.count)).map(({ value, line, offset }) => ({ value, line, offset }));
      expect(rows).toEqual(await collect(parse(blob, { meta: true, bigInts: "bigint" })));
      expect(log.indexBytes / log.count).toBeLessThanOrEqual(16);
    }
  });

  test("have offsets past 2^32", async () => {
    // A Blob that reads as one megabyte over and over, so that the test holds no more than that.
    const piece = new Blob([`${JSON.stringify("x".repeat(2 ** 20 - 3))}\n`]);
    const source = {
      size: 2 ** 32 + 2 ** 21,
      arrayBuffer: undefined,
      slice: (start, end) => new Blob([piece, piece]).slice(start % 2 ** 20, (start % 2 ** 20) + end - start),
    };
    const segment = await indexRange({ source, reading, from: 2 ** 32 + 5, to: 2 ** 32 + 2 ** 20 + 5 }, readBytes);
    expect(segment).toMatchObject({ start: 2 ** 32 + 2 ** 20, end: 2 ** 32 + 2 ** 21, badCount: 0, lineEnds: 1 });
  });
});

test("reads from one stream equal slices, through gaps, overlaps and steps back", async () => {
  const bytes = Uint8Array.from({ length: 12e6 }, (_, at) => at % 251);
  const source = new Blob([bytes]);
  const step = fc.tuple(fc.constantFrom(-3000, -1, 0, 7, 900_000, 4_500_000), fc.nat(2000));
  const property = fc.asyncProperty(fc.array(step), async (steps) => {
    const reader = openStretch(source, 11e6);
    let end = 0;
    for (const [gap, length] of steps) {
      const start = Math.min(Math.max(0, end + gap), bytes.length);
      end = start + length;
      expect(Buffer.compare(await reader.read(source, start, end), bytes.subarray(start, end))).toBe(0);
    }
    reader.close();
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
});

describe("a bad line", () => {
  test.each([
    ["syntax", "data: {}\n"],
    ["syntax", "\x1e{}\n"],
    ["syntax", '{"a":\n'],
    ["truncated", '{"a":'],
    ["encoding", new Uint8Array([0x22, 0xe9, 0x22, 0x0a])],
    ["encoding", new Uint8Array([0xff, 0xfe, 0x0a])],
    ["limit", `${"[".repeat(1025)}${"]".repeat(1025)}\n`],
    ["limit", `${"9".repeat(10_001)}\n`],
  ])("is a row with a %s error at its own place (%#)", async (code, bad) => {
    const log = await open("1\n\n22\n", bad);
    const [row] = await log.rows(2, 3);
    expect(log.badCount).toBe(1);
    expect(row).toMatchObject({ line: 4, offset: 6, error: { name: "StreamError", code, line: 4, offset: 6 } });
    expect(row.error.message).toMatch(/^The record at line 4 \(byte 6\)/);
    expect(row.error.message).not.toContain("onError");
  });

  test("over the size limit shows its start, spares its neighbours, and is exported whole", async () => {
    const blob = new Blob(['1\n"start', new Uint8Array(2 ** 26).fill(0x78), '"\n2\n']);
    const log = await openLog(blob);
    const [before, long, after] = await log.rows(0, 3);
    expect([before.value, long.error.code, long.raw.slice(0, 7)]).toEqual([1, "limit", '"startx']);
    expect(after).toMatchObject({ value: 2, line: 3, offset: blob.size - 2 });
    const exported = await log.toBlob();
    expect([exported.size, await exported.slice(-6).text()]).toEqual([blob.size, 'xx"\n2\n']);
  });
});

describe("opening", () => {
  test.each([
    ["format", /zstd/, Buffer.from("28b52ffd04581900007b7d0a", "hex")],
    ["format", /xz/, Buffer.from("fd377a585a000004", "hex")],
    ["format", /bzip2/, "BZh91AY&SY"],
    ["format", /zip archive/, "PK\x03\x04"],
    ["encoding", /UTF-16/, Buffer.from('{"a":1}\n', "utf16le")],
    ["encoding", /UTF-16/, Buffer.from("\ufeff{}\n", "utf16le")],
    ["encoding", /UTF-16/, Buffer.from("\ufeff{}\n", "utf16le").swap16()],
  ])("throws %s, naming %s", async (code, message, bytes) => {
    await expect(open(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test("names a bad argument or option", async () => {
    await expect(openLog("{}")).rejects.toThrow(/Blob/);
    await expect(openLog(new Blob([]), { worker: 1 })).rejects.toThrow(/"worker"/);
    await expect((await open("")).append("1")).rejects.toThrow(/ended/);
  });

  const large = ndjson(Array.from({ length: 5000 }, (_, id) => ({ id, pad: "x".repeat(1000) })));

  test("reports progress to the end, and has rows before it", async () => {
    const seen = [];
    const log = new Log({
      onProgress: (progress) => seen.push({ ...progress, last: log.rows(log.count - 1, log.count) }),
    });
    await log.end(large);
    expect(seen[0].bytes).toBeLessThan(large.size / 20);
    expect(seen.at(-1)).toMatchObject({ bytes: large.size, total: large.size, count: 5000 });
    for (const { count, last } of seen) expect((await last)[0].value.id).toBe(count - 1);
  });

  test("stops with the signal's reason, which a timer has a turn to give", async () => {
    const controller = new AbortController();
    const onProgress = () => setImmediate(() => controller.abort("enough"));
    await expect(openLog(large, { signal: controller.signal, onProgress })).rejects.toBe("enough");
  });

  test("stops when the log is closed", async () => {
    const log = new Log({ onProgress: () => log.close() });
    await expect(log.end(large)).rejects.toThrow(/closed/);
    expect(log.count).toBeLessThan(5000);
  });
});

describe("a growing log", () => {
  test("holds a line back until it ends", async () => {
    const log = new Log();
    await log.append('{"a":1}\n{"a"');
    expect(log.count).toBe(1);
    await log.append(":2}\n");
    expect((await log.rows(1, 2))[0].value).toEqual({ a: 2 });
  });

  test("drops its oldest rows past maxBytes, and its matches follow", async () => {
    const log = new Log({ maxBytes: 2000 });
    const odd = log.select({ where: { odd: true } });
    for (let line = 1; line <= 400; line++) {
      await log.append(line % 100 ? `{"odd":${line % 2 === 1}}\n` : "bad\n");
      if (line % 7 === 0 || line === 400) await odd.update();
    }
    const lines = await linesOf(log);
    expect((await log.toBlob()).size).toBeLessThanOrEqual(2000);
    expect(log.count).toBeGreaterThan(120);
    expect(lines).toEqual(Array.from({ length: 400 - log.dropped }, (_, at) => log.dropped + at + 1));
    expect(log.badCount).toBe(2);
    expect(await linesOf(odd)).toEqual(lines.filter((line) => line % 2));
  });

  test("with maxBytes refuses a line that never ends", async () => {
    const log = new Log({ maxBytes: 1000 });
    await expect(log.append(new Uint8Array(2 ** 26 + 1))).rejects.toMatchObject({ code: "limit", line: 1 });
  });
});
