import fc from "fast-check";
import { LEVELS, Log, openLog } from "json-sluice/log";
import { describe, expect, test } from "vitest";
import { indexRange } from "../../../js/log/index/range.js";
import { readingOf } from "../../../js/log/index/reading.js";
import { readBytes } from "../../../js/log/source/bytes.js";
import { encode, splitAtRandom } from "../../support/streams.js";
import { appendAll, linesText, messagesOf, openText, rowsOf } from "./reference.js";

const STAMP = "2026-03-09T08:00:00.000000001Z";
const NOON = Date.UTC(2026, 2, 9, 12);
const firstRow = async (value, options) => (await rowsOf(await openText(linesText([value]), options)))[0];
const brief = async (view) => (await rowsOf(view)).map(({ line, level, message }) => [line, level, message]);

describe("a time", () => {
  test("is read in every notation as Date reads it", async () => {
    const instant = fc.integer({ min: 1e11, max: 4e12 });
    const property = fc.asyncProperty(instant, fc.integer({ min: -48, max: 48 }), async (time, quarters) => {
      const clock = new Date(time + quarters * 900_000).toISOString().slice(0, -1);
      const zone = (quarters < 0 ? "-" : "+") + new Date(Math.abs(quarters) * 900_000).toISOString().slice(11, 16);
      const seconds = `${time}`.replace(/\d{3}$/, ".$&");
      const texts = [
        `${clock}${zone}`,
        `${clock.replace("T", " ").replace(".", ",")}999 ${zone.replace(":", "")}`,
        seconds,
      ];
      const numbers = [time, seconds, `${time}999`, `${time}999999`, Number(seconds).toExponential()];
      const lines = [...texts.map((text) => `"${text}"`), ...numbers].map((json) => `{"time":${json}}`);
      expect((await rowsOf(await openText(lines.join("\n")))).map((row) => row.time)).toEqual(lines.map(() => time));
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each([0, 12.5, "0001-01-01T00:00:00Z", "12ms", "2026-13-01T00:00:00Z", null, {}])(
    "of %j gives way to the next field",
    async (time) => {
      expect((await firstRow({ time })).time).toBeUndefined();
      expect(await firstRow({ time, ts: NOON })).toMatchObject({ time: NOON, fields: { time: "ts" } });
    },
  );

  test.each([
    ["2026-01-15 12:00:00", "2026-01-15T11:00:00Z"],
    ["2026-07-15 12:00:00", "2026-07-15T10:00:00Z"],
    ["2026-03-29 03:00:00", "2026-03-29T01:00:00Z"],
    ["2026-10-25 02:30:00", "2026-10-25T00:30:00Z"],
    ["2026-10-25 03:00:00", "2026-10-25T02:00:00Z"],
    ["2026-07-15T12:00:00Z", "2026-07-15T12:00:00Z"],
  ])("of %s in Berlin is %s", async (time, expected) => {
    expect((await firstRow({ time }, { layout: { timeZone: "Europe/Berlin" } })).time).toBe(Date.parse(expected));
  });
});

test.each([
  [{ level: "WARNING" }, "warn"],
  [{ level: "INFO+2" }, "info"],
  [{ level: 35 }, "info"],
  [{ log: { level: "dpanic" } }, "fatal"],
  [{ "log.level": "debug", log: { level: "error" } }, "debug"],
  [{ level: 400, level_name: "ERROR" }, "error"],
  [{ status: 404 }, "warn"],
  [{ status: 500, level: "info" }, "info"],
  [{ status: "done", level: 3 }, undefined],
  [{ items: [{ level: "error" }], inner: { level: "error" } }, undefined],
])("the level of %j is %s", async (value, level) => {
  expect((await firstRow(value)).level).toBe(level);
});

test("a level or a status is the same with a zero fraction", async () => {
  const log = await openText('{"level":50.0}\n{"PRIORITY":4.0}\n{"status":503.0}\n{"level":30.0}\n');
  expect((await rowsOf(log)).map((row) => row.level)).toEqual(["error", "warn", "error", "info"]);
});

test("a layout's own fields come first, and a bad one is named", async () => {
  const value = { time: NOON, level: "info", msg: "no", my: { at: NOON + 1, rank: 3, text: "yes" } };
  const layout = { time: "my.at", level: "my.rank", message: "my.text" };
  expect(await firstRow(value, { layout })).toMatchObject({
    time: NOON + 1,
    level: "error",
    message: "yes",
    fields: layout,
  });
  for (const bad of [true, { timezone: "UTC" }, { timeZone: "Mars/Olympus" }]) {
    expect(() => new Log({ layout: bad })).toThrow(/layout/);
  }
});

describe("a line that is not JSON", () => {
  test("does not spoil the records after it, and takes the level of one in an earlier segment", async () => {
    const text = "starting up\n".repeat(100_000);
    const log = await openText(`${text}{"time":${NOON},"level":50}\n${text}{"level":30}\n`);
    expect(await log.countBy("level")).toEqual({
      values: [
        { value: "error", count: 100_001 },
        { value: "info", count: 1 },
      ],
      other: 0,
      missing: 100_000,
    });
    expect(log.indexOfTime(NOON)).toBe(100_000);
    expect(log.indexBytes / log.count).toBe(20);
  });

  test("goes with the last record of its own container", async () => {
    const lines = [
      'api-1  | {"level":50,"msg":"a"}',
      'web-1  | {"level":30,"msg":"b"}',
      "db-1   | ready",
      "api-1  |   at main",
    ];
    expect(await brief(await openText(lines.join("\n")))).toEqual([
      [1, "error", "a"],
      [2, "info", "b"],
      [3, undefined, "ready"],
      [4, "error", "  at main"],
    ]);
  });

  test("keeps line numbers in step with grep through a progress bar", async () => {
    const text = '10%\r50%\r100%\n{"msg":"a"}\n10%\r90%\r{"msg":"b","level":40}\n';
    expect(await brief(await openText(text))).toEqual([
      [1, undefined, "10%\r50%\r100%"],
      [2, undefined, "a"],
      [3, undefined, "10%\r90%"],
      [3, "warn", "b"],
    ]);
    expect(await messagesOf(await openText('{"msg":"a"}\r{"msg":"b"}\r{"msg":"c"}\r'))).toEqual(["a", "b", "c"]);
  });

  test("keeps its cause under a wrapper, and lenient reads it", async () => {
    const text = `${STAMP} stdout F {"n":NaN}\n[main] {"n":1,}\n`;
    const [first] = await rowsOf(await openText(text));
    expect(first.error.message).toMatch(/line 1 .*NaN and Infinity are not JSON.*lenient: true/);
    const lenient = await openText(text, { lenient: true });
    expect((await rowsOf(lenient)).map((row) => row.value)).toEqual([{ n: Number.NaN }, { n: 1 }]);
    expect((await lenient.filter({ query: "n:1 main" })).count).toBe(1);
    expect((await openText(text, { lenient: true, layout: undefined })).badCount).toBe(0);
  });
});

test("a record in Latin-1 is named as such, and keeps its level and fields", async () => {
  const log = await openText(
    Uint8Array.from('{"level":30}\n{"level":50,"status":500,"msg":"café"}\n', (letter) => letter.charCodeAt(0)),
  );
  const matches = await log.filter({ query: "level:error status:500" });
  expect(await rowsOf(matches)).toMatchObject([{ message: "caf\ufffd", error: { code: "encoding" } }]);
  expect(matches.notes.join()).toMatch(/In 1 row, the record is not UTF-8/);
});

test("a record with a NaN is a bad row that keeps its own level and fields", async () => {
  const log = await openText('{"level":30}\n{"level":50,"ratio":NaN,"n":1,"msg":"a"}\n');
  expect(await rowsOf(await log.filter({ query: "level:error n:1" }))).toMatchObject([
    { message: "a", error: { code: "syntax" } },
  ]);
});

describe("a wrapper", () => {
  const record = '{"level":"error","msg":"é \\"x\\""}';
  test.each([
    [`${STAMP} ${record}`, { time: STAMP }],
    [`[pod/api-7d9f/api] ${record}`, { pod: "api-7d9f", container: "api" }],
    [`api-1  | ${STAMP} ${record}`, { container: "api-1", time: STAMP }],
    [`api-1  | ${STAMP}${record}`, { container: "api-1", time: STAMP }],
    [`\x1b[36mapi-1  | \x1b[0m${record}`, { container: "api-1" }],
    [`\x1b[33;1mapi_1  |\x1b[0m ${record}`, { container: "api_1" }],
    [`${STAMP} stderr F ${record}`, { time: STAMP, stream: "stderr" }],
    [
      JSON.stringify({ log: `${record}\r\n`, stream: "stdout", attrs: { tag: "a" }, time: STAMP }),
      { stream: "stdout", attrs: { tag: "a" }, time: STAMP },
    ],
  ])("comes off %j", async (raw, wrapper) => {
    const log = await openText(raw);
    const [row] = await rowsOf(log);
    expect([row.raw, row.value, row.wrapper, row.level]).toEqual([raw, JSON.parse(record), wrapper, "error"]);
    expect(row.time).toBe(wrapper.time && Date.parse(STAMP));
    const [[name, value]] = Object.entries(wrapper);
    expect((await log.filter({ query: `wrapper.${name}:"${value}" "É \\"x"` })).count).toBe(1);
    expect((await log.filter({ where: { [`wrapper.${name}`]: value, level: "error" } })).count).toBe(1);
    expect((await log.countBy(`wrapper.${name}`)).values).toEqual([{ value, count: 1 }]);
  });

  const WRAPPERS = {
    CRI: (text, isLast, stream) => `${STAMP} ${stream} ${isLast ? "F" : "P"} ${text}\n`,
    Docker: (text, isLast, stream) => `${JSON.stringify({ log: isLast ? `${text}\n` : text, stream, time: STAMP })}\n`,
  };
  describe.each(Object.entries(WRAPPERS))("of %s that splits records", (_, wrap) => {
    const pieces = (value, length) =>
      JSON.stringify(value)
        .match(new RegExp(`.{1,${length}}`, "gu"))
        .map((text, at, all) => wrap(text, at === all.length - 1, "stdout"));

    test("gives a row for each, wherever the bytes are cut", async () => {
      const values = fc.array(fc.record({ msg: fc.string({ unit: fc.constantFrom(...'an\\"é😀 \n') }) }), {
        minLength: 1,
      });
      const property = fc.asyncProperty(
        values,
        fc.integer({ min: 1, max: 20 }),
        fc.nat(),
        async (all, length, seed) => {
          const noise = wrap("noise", true, "stderr").repeat(seed % 3);
          const text = all.flatMap((value) => pieces(value, length)).join(noise);
          const rows = await rowsOf(await appendAll(splitAtRandom(encode(text), seed)));
          expect(rows.filter((row) => row.message !== "noise").map((row) => row.value)).toEqual(
            all.map((value) => ({ ...value })),
          );
          const source = new Blob([text]);
          const cut = 1 + (seed % (source.size - 1));
          const starts = [];
          for (const [from, to] of [
            [0, cut],
            [cut, source.size],
          ]) {
            const found = await indexRange({ source, from, to, reading: readingOf({ layout: "auto" }) }, readBytes);
            for (let at = 0; at < found?.index.length; at += 3) starts.push(found.start + found.index[at]);
          }
          expect(starts).toEqual(rows.map((row) => row.offset));
        },
      );
      await fc.assert(property, { seed: 2, numRuns: 60 });
    });

    test("does so across segments, at the runtimes' own size", async () => {
      const values = Array.from({ length: 12 }, (_, id) => ({ id, msg: "x".repeat(id === 5 ? 2_500_000 : 200_000) }));
      const log = await openText(values.flatMap((value) => pieces(value, 16_384)).join(""));
      expect((await rowsOf(log)).map(({ value }) => [value.id, value.msg.length])).toEqual(
        values.map(({ id, msg }) => [id, msg.length]),
      );
    });

    test("makes a row of a long one as soon as its last piece is appended", async () => {
      const log = new Log({ layout: "auto" });
      const counts = [];
      for (const piece of pieces({ msg: "x".repeat(400_000) }, 16_384))
        counts.push(await log.append(piece).then(() => log.count));
      expect([counts.indexOf(1), log.badCount]).toEqual([counts.length - 1, 0]);
    });

    test("leaves out a line of the other stream, and is searched and exported whole", async () => {
      const [first, ...rest] = pieces({ msg: "timed out" }, 11);
      const other = wrap("oops", true, "stderr");
      const log = await openText([first, other, ...rest, wrap("{}", true, "stdout")].join(""));
      expect(await brief(log)).toEqual([
        [1, undefined, "timed out"],
        [2, undefined, "oops"],
        [4, undefined, undefined],
      ]);
      const matches = await log.filter({ query: '"timed out" -oops' });
      expect(await (await matches.toBlob()).text()).toBe([first, ...rest].join(""));
    });
  });
});

describe("an array", () => {
  test("has a row for each item, however it is indented or cut", async () => {
    const items = fc.array(
      fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value).replace(/\d{16,}/g, "1"))),
    );
    const property = fc.asyncProperty(items, fc.constantFrom(0, 2, "\t"), fc.nat(), async (values, indent, seed) => {
      const bytes = encode(JSON.stringify(values, null, indent));
      for (const log of [await openText(bytes), await appendAll(splitAtRandom(bytes, seed, 9))]) {
        expect((await rowsOf(log)).map((row) => row.value)).toEqual(values);
        const exported = (await (await log.toBlob()).text()).split("\n").slice(0, -1);
        expect(exported.map((line) => JSON.parse(line))).toEqual(values);
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 100 });
  });

  test("can span segments, and have an item that does", async () => {
    const values = Array.from({ length: 30_000 }, (_, id) => ({ id, msg: "x".repeat(id === 7 ? 3e6 : 50) }));
    const log = await openText(JSON.stringify(values, null, 2));
    expect([log.count, log.badCount]).toEqual([30_000, 0]);
    expect(await log.rows(29_999, 30_000)).toMatchObject([{ line: 2 + 4 * 29_999, value: { id: 29_999 } }]);
  });

  test.each([0, 2])("with a damaged and a cut item has a bad row for each (indent %i)", async (indent) => {
    const text = JSON.stringify([{ id: 1 }, { id: 2, a: { b: 1 } }, { id: 3 }, { id: 4, b: "long" }], null, indent);
    const rows = await rowsOf(await openText(text.replace("2", "2x").slice(0, text.indexOf("long"))));
    expect(rows.map((row) => row.value?.id ?? row.error.code)).toEqual([1, "syntax", 3, "truncated"]);
  });

  test.each([
    "[INFO] ready\n{}\n",
    "[1,2]\n[3]\n",
    "[\n1\n]\n{}\n",
    '[{"a":1}]\n[{"a":2}]\n',
    "[2026-03-09 08:00] a\nb\n",
  ])("is not what %j is", async (text) => {
    expect((await rowsOf(await openText(text))).map((row) => row.raw)).toEqual(text.trimEnd().split("\n"));
  });
});

describe("several sources", () => {
  test("are merged as a stable sort by time merges them, in a log, its matches and its export", async () => {
    const record = fc.record({ time: fc.integer({ min: NOON, max: NOON + 9 }), level: fc.constantFrom(...LEVELS) });
    const property = fc.asyncProperty(fc.array(fc.array(record), { minLength: 2, maxLength: 4 }), async (sources) => {
      const log = await openLog(
        sources.map((values) => new Blob([linesText(values)])),
        { layout: "auto" },
      );
      const all = sources.flatMap((values, source) => values.map((value, at) => ({ ...value, source, line: at + 1 })));
      all.sort((a, b) => a.time - b.time);
      const grave = all.filter(({ level }) => level === "error" || level === "fatal");
      for (const [view, expected] of [
        [log, all],
        [await log.filter({ query: "level>=error" }), grave],
      ]) {
        const rows = await rowsOf(view);
        expect(rows).toMatchObject(expected);
        expect(await (await view.toBlob()).text()).toBe(rows.map(({ raw }) => `${raw}\n`).join(""));
        expect(view.indexOfTime(NOON + 5)).toBe(expected.filter(({ time }) => time < NOON + 5).length);
        const places = rows.map((row) => [
          view.indexOfLine(row.line, row.source),
          view.indexOfOffset(row.offset, row.source),
        ]);
        expect(places).toEqual(rows.map((_, at) => [at, at]));
      }
      expect(log.indexBytes).toBe(24 * log.count);
    });
    await fc.assert(property, { seed: 4, numRuns: 60 });
  });

  test("keep a stack trace and a row without a time with their record", async () => {
    const first = `{"time":${NOON},"msg":"a"}\ntrace\n{"msg":"timeless"}\n{"time":${NOON + 2},"msg":"c"}\n`;
    const log = await openLog([new Blob([first]), new Response(`{"time":${NOON + 1},"msg":"b"}`)], { layout: "auto" });
    expect(await messagesOf(log)).toEqual(["a", "trace", "timeless", "b", "c"]);
    expect(log.notes.join()).toMatch(/In 1 row, no time could be read/);
  });

  test("name the one that fails", async () => {
    const sources = [new Blob(["{}"]), new File(["PK\x03\x04"], "old.zip")];
    await expect(openLog(sources)).rejects.toThrow(/^old\.zip: The log is a zip archive/);
  });
});
