// Lines of text, crashes and batches. The files in cases/log-samples were written by the programs that they are named after.

import { readFileSync } from "node:fs";
import fc from "fast-check";
import { Log, openLog } from "json-sluice/log";
import { describe, expect, test } from "vitest";
import { encode, splitAtRandom } from "../../support/streams.js";
import { appendAll, linesText, messagesOf, openText, rowsOf } from "./reference.js";

const NOON = Date.UTC(2026, 2, 9, 12);
const sample = (name) => readFileSync(new URL(`../../cases/log-samples/${name}`, import.meta.url), "utf8");
const countOf = async (log, query) => (await log.filter({ query })).count;
/** The first letter of each row's level. */
const levelsOf = async (log) => (await rowsOf(log)).map(({ level = "-" }) => level[0]).join("");

describe("what a real program wrote", () => {
  test.each([
    ["python.txt", "iweeeeeeeediwdiwdiwdieeeeee", "2026-12-29T04:08:52.721Z", "worker job 17 taken, no error so far"],
    ["nginx-access.txt", "iweiw", "2026-12-29T04:08:55Z", "GET /ok?id=7 HTTP/1.1"],
    ["nginx-error.txt", "iiefii", "2026-12-29T04:08:54Z", '18618#18618: using the "epoll" event method'],
    ["postgresql.txt", "ie-we-f", "2026-12-29T04:08:56.047Z", "database system is ready to accept connections"],
    ["postgresql.ndjson", "iewef", "2026-12-29T04:08:56.047Z", "database system is ready to accept connections"],
    ["otlp.ndjson", "iweiwe", "2026-12-29T04:09:04.921Z", "order 17 reserved"],
    ["node-crashes.txt", `i${"e".repeat(9)}i${"e".repeat(13)}ieeeeee`, "2026-12-29T04:08:52.805Z", "listening"],
    ["java-crash.txt", `-i${"e".repeat(14)}`, "2026-12-29T04:08:54Z", "App main"],
    ["rust-panic.txt", "eee", undefined, "thread 'main' (18614) panicked at main.rs:1:144:"],
    ["nestjs.txt", "iwedtf", undefined, "[Orders] started"],
    ["winston-and-pino.ndjson", "iw", "2026-12-29T04:09:05.191Z", "x"],
  ])("is read from %s", async (name, levels, time, message) => {
    const log = await openText(sample(name));
    const [first] = await rowsOf(log);
    expect([await levelsOf(log), first.time, first.message]).toEqual([levels, time && Date.parse(time), message]);
    expect(log.notes.join()).not.toMatch(/not quite JSON|not known|no known scale/);
  });
});

test.each([1, 100])("text with only a CR between its lines has the same rows, %i times over", async (times) => {
  const text = sample("python.txt").repeat(times);
  const factsOf = async (log) => (await rowsOf(log)).map(({ line, time, level, raw }) => [line, time, level, raw]);
  expect(await factsOf(await openText(text.replaceAll("\n", "\r")))).toEqual(await factsOf(await openText(text)));
});

test("a crash is of one pattern, whatever its runtime prints around it", async () => {
  const log = await openText(sample("node-crashes.txt") + sample("python.txt"));
  expect((await (await log.filter({ query: "level:error" })).patterns()).map(({ pattern }) => pattern)).toEqual([
    "TimeoutError: pool timeout for order *",
    "TypeError: Cannot read properties of null (reading 'id')",
    "Error: ENOENT: no such file or directory, open 'missing.json'",
    "no config",
    "worker job * failed",
  ]);
});

test("a crash is found behind the tag that a process manager gives each line", async () => {
  const log = await openText(`{"time":${NOON},"level":"info","msg":"up"}\n${sample("concurrently.txt")}`);
  expect(await levelsOf(log)).toMatch(/^ie+$/);
  expect((await (await log.filter({ query: "level:error Error:" })).patterns()).map(({ pattern }) => pattern)).toEqual([
    "[api] TypeError: Cannot read properties of null (reading 'x')",
    "[web] ZeroDivisionError: division by zero",
  ]);
  expect(await (await log.filter({ query: '"  at " OR Traceback' })).patterns()).toEqual([]);
});

describe("the attributes of a line of text", () => {
  test("are fields to every query and summary, and it keeps its error", async () => {
    const log = await openText(`${sample("nginx-access.txt")}msg=done took=1.5s status=200\nplain text\n`);
    expect((await rowsOf(log))[2]).toMatchObject({
      attributes: { client: "127.0.0.1", user: "ada", method: "GET", path: "/pay", status: 502, bytes: 157 },
      error: { code: "syntax" },
    });
    expect((await rowsOf(log))[5].fields).toEqual({ message: "msg" });
    const queries = ["status:4xx", "status!=200", "agent~curl", "path:/ok*", "took>1s", "took<=1499", "message:done"];
    expect(await Promise.all(queries.map((query) => countOf(log, query)))).toEqual([2, 3, 3, 2, 1, 0, 1]);
    expect(await log.countBy("status", { limit: 1 })).toEqual({
      values: [{ value: 200, count: 3 }],
      other: 3,
      missing: 1,
    });
    expect(await log.stats("bytes", { by: "method" })).toMatchObject([{ group: "GET", max: 157 }, { max: 2 }, {}]);
    expect((await log.histogram({ by: "method", groups: [["GET"]] })).totals).toEqual([3, 4]);
  });
});

test("a crash in a later segment keeps the time of the last record, and raises the level of what follows", async () => {
  const log = await openText(`{"time":${NOON},"level":"info"}\n${"waiting\n".repeat(150_000)}TypeError: x\n    at a\n`);
  expect(await rowsOf(await log.filter({ query: "level>=warn" }))).toMatchObject([{ time: NOON }, { time: NOON }]);
});

test("a search for trouble says how much text it has passed over for a level that is only lent", async () => {
  const record = (level) => `{"time":${NOON},"level":"${level}"}\n`;
  const log = await openText(`${record("warn")}    at a\n${record("info")}The runtime gave up\n  in main\n`);
  const notesOf = async (query) => (await log.filter({ query })).notes;
  expect(await notesOf("level:error")).toEqual([
    "In 2 rows, text with no level of its own takes that of the row before, so level:error does not keep them.",
  ]);
  expect([await notesOf("level>=info"), await notesOf("level:debug"), log.notes]).toEqual([[], [], []]);
  // This query does keep them.
  expect(await notesOf("level!=error")).toEqual(await notesOf("level:error"));
});

describe("an unknown logger", () => {
  const text = linesText([0, 1].map((rank) => ({ loggedAt: NOON + rank, level: rank })));

  test("has notes that name the file and the field, until the layout says what is right", async () => {
    const files = [new File([text], "pump.log"), new File([`{"time":${NOON},"level":30,"msg":""}`], "api.log")];
    const log = await openLog(files, { layout: "auto" });
    expect((await rowsOf(log))[0]).toMatchObject({ time: NOON, fields: { time: "loggedAt" } });
    expect(log.notes).toEqual([
      expect.stringMatching(/^pump\.log: No row has a level/),
      expect.stringMatching(/^pump\.log: In 2 rows, .* the time is taken from loggedAt/),
      expect.stringMatching(/^pump\.log: In 2 rows, level is a number on no known scale.*layout\.levels/),
    ]);
    const told = await openLog(files, { layout: { time: "loggedAt", levels: { 0: "debug", 1: "warn" } } });
    expect([await levelsOf(told), told.notes, await countOf(told, '"level">=warn')]).toEqual(["diw", [], 1]);
    expect(() => new Log({ layout: { levels: { 0: "loud" } } })).toThrow(/levels/);
  });

  test("has them counted while it grows", async () => {
    expect((await appendAll(text.split(/(?<=\n)/))).notes.join()).toMatch(/In 2 rows, the logger is not known/);
  });

  test("has a level from 10 to 60 read as pino's, and a note says that this is a guess", async () => {
    const python = linesText([{ ts: NOON, level: 40, message: "job failed" }]);
    const log = await openText(python);
    expect([await levelsOf(log), log.notes]).toEqual(["w", [expect.stringMatching(/In 1 row, level .* a guess/)]]);
    const told = await openText(python, { layout: { levels: { 40: "error" } } });
    expect([await levelsOf(told), told.notes]).toEqual(["e", []]);
  });

  test("has any other scale guessed only for a field of the user's own name, and a note says so", async () => {
    expect(await levelsOf(await openText(text, { layout: { level: "level" } }))).toBe("--");
    const log = await openText(linesText([{ time: NOON, rank: 3 }, { rank: "warn" }]), { layout: { level: "rank" } });
    expect([await levelsOf(log), log.notes]).toEqual(["ew", [expect.stringMatching(/In 1 row, rank .* a guess/)]]);
  });
});

test("stats read durations as milliseconds, and count the values that they skip", async () => {
  const values = ["900ms", "1.2s", "1m30s", "250µs", 7, "n/a", null, "0e123456", undefined];
  const log = await openText(linesText(values.map((took) => ({ took }))));
  expect(await log.stats("took", { percentiles: [50, 80] })).toMatchObject([
    { count: 5, skipped: 3, min: 0.25, max: 90_000, percentiles: [900, 1200] },
  ]);
});

describe("a batch", () => {
  test("of OTLP has its attributes and its resource as fields, and exports only what matches", async () => {
    const log = await openText(sample("otlp.ndjson"));
    const [first, second] = await rowsOf(log);
    expect([first.wrapper, first.attributes, second.message]).toEqual([
      { "service.name": "stock", scope: { name: "orders", version: "1.2.0" } },
      {
        customer: "acme",
        "http.response.status_code": 200,
        ratio: 0.5,
        paid: true,
        tags: ["a", "b"],
        address: { city: "Zürich" },
      },
      "slow",
    ]);
    const queries = ["service.name:billing", "wrapper.scope.name:db", "address.city:Zürich tags:b", "billing", "ms>1"];
    expect(await Promise.all(queries.map((query) => countOf(log, query)))).toEqual([3, 2, 2, 3, 2]);
    const matches = await log.filter({ where: { customer: "globex", "service.name": "stock" } });
    const exported = await openLog(await matches.toBlob(), { layout: "auto" });
    expect(await rowsOf(exported)).toMatchObject([{ level: "error", message: "pool timeout for order 18" }]);
    expect(await countOf(exported, "customer:globex")).toBe(1);
  });

  test("of CloudWatch has a row for each event, however batches are indented, joined or cut", async () => {
    const message = fc.constantFrom('{"level":"warn","msg":"é"}\n', "ERROR lost", "{cut");
    const batches = fc.array(fc.array(message, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 4 });
    const form = fc.constantFrom([0, "\n"], [0, ""], [2, "\n"], [4, "\r\n"]);
    const property = fc.asyncProperty(batches, form, fc.nat(), async (all, [indent, between], seed) => {
      const batchOf = (messages, at) => ({
        logGroup: `group ${at % 2}`,
        logEvents: messages.map((message, id) => ({ id: `${id}`, timestamp: NOON + at, message })),
      });
      const text = all.map((messages, at) => JSON.stringify(batchOf(messages, at), null, indent)).join(between);
      const expected = all.flatMap((messages, at) =>
        messages.map((message) => ({
          time: NOON + at,
          wrapper: { logGroup: `group ${at % 2}` },
          ...(message.includes("warn") ? { level: "warn", value: { msg: "é" } } : { message }),
          ...(message.includes("lost") && { level: "error" }),
        })),
      );
      const bytes = encode(text);
      for (const log of [await openText(bytes), await appendAll(splitAtRandom(bytes, seed, 90))]) {
        const rows = await rowsOf(log);
        expect(rows).toMatchObject(expected);
        const lineAt = (offset) => bytes.subarray(0, offset).filter((byte) => byte === 10).length + 1;
        expect(rows.map(({ line }) => line)).toEqual(rows.map(({ offset }) => lineAt(offset)));
        const exported = (await (await log.toBlob()).text()).trimEnd().split("\n");
        expect(exported.map((line) => JSON.parse(line).message)).toEqual(all.flat());
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("can be larger than a segment, and its wrapper takes no room for each row", async () => {
    const Records = Array.from({ length: 40_000 }, (_, id) => ({ eventTime: NOON + id, eventName: "GetObject" }));
    const log = await openText(`${JSON.stringify({ account: "a", Records })}\n{"msg":"after"}\n`);
    expect(await log.rows(39_999, Infinity)).toMatchObject([{ line: 1, wrapper: { account: "a" } }, { line: 2 }]);
    expect(log.indexBytes / log.count).toBeLessThan(21);
  });

  test("that is empty or cut stays a row", async () => {
    const [line] = sample("otlp.ndjson").split("\n");
    const rows = await rowsOf(await openText(`{"Records":[]}\n${line.slice(0, -9)}`));
    expect(rows).toMatchObject([{ value: { Records: [] } }, { error: { code: "truncated" } }]);
  });
});

test("indented records may have text and damaged ones between them, wherever the bytes are cut", async () => {
  const record = (msg) => JSON.stringify({ level: "info", msg, in: { a: [1] } }, null, 2);
  const texts = ["2026-03-09 08:00:01 WARN low", "[WARN] lower", "TypeError: x", "    at a", "{'a': 1}"];
  const damaged = record("b").replace('"b"', "b");
  const text = [record("a"), ...texts, damaged, record("c") + record("d")].join("\n");
  for (let seed = 0; seed < 10; seed++) {
    const log = await appendAll(splitAtRandom(encode(text), seed, 1 + 3 * seed));
    expect(await messagesOf(log)).toEqual(["a", "low", "lower", ...texts.slice(2), damaged, "c", "d"]);
    expect(await levelsOf(log)).toBe("iwweeeeii");
  }
});
