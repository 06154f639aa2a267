import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openLog, termFor } from "../../../js/log/index.js";
import { encode, splitAtRandom } from "../../support/streams.js";
import { appendAll, linesText, openText, rowsOf } from "./reference.js";
import { serveFile } from "./remote-server.js";

const NOON = Date.UTC(2026, 2, 9, 12);
const range = (count) => Array.from({ length: count }, (_, at) => at);
/** A different word for each number, with no digit. */
const nameOf = (number) => [...`${number}`].map((digit) => "hjklmprstw"[digit]).join("");
const patternsOf = async (records) =>
  (await (await openText(linesText(records))).patterns({ limit: Infinity })).map(({ pattern }) => pattern);

describe("patterns", () => {
  test("find the message that has an id in each row, with its level and times", async () => {
    const timeouts = range(6).map((at) => ({
      time: NOON + 9 - at,
      level: at ? 40 : 50,
      msg: `no pool for order A-${at}`,
    }));
    const text = `${linesText([...timeouts, { msg: "retrying" }, { level: 30 }])}${"    at run (a.js:1)\n".repeat(9)}`;
    const log = await openText(text);
    const query = '@pattern:"no pool for order *"';
    expect(await log.patterns()).toEqual([
      { pattern: "no pool for order *", count: 6, level: "error", first: NOON + 4, last: NOON + 9, query },
      { pattern: "retrying", count: 1, query: '@pattern:"retrying"' },
    ]);
    expect(await (await log.filter({ query: `level:warn ${query}` })).patterns({ limit: 1 })).toMatchObject([
      { count: 5 },
    ]);
    await expect((await openText(text, { layout: undefined })).patterns()).rejects.toThrow(/layout/);
  });

  test("join messages that differ in one name", async () => {
    const names = [...range(12).map(nameOf), "u2"];
    expect(await patternsOf(names.map((name) => ({ msg: `user ${name} logged in` })))).toEqual(["user * logged in"]);
  });

  const VERBS = "open read write close load save send bind parse lock".split(" ");
  test.each([
    ["outcomes", ["succeeded", "failed", "timeout"].map((word) => ({ msg: `the card payment ${word}` }))],
    ["verbs", VERBS.map((word) => ({ msg: `failed to ${word} the file` }))],
    ["participles", VERBS.map((word) => ({ msg: `the file was ${word}ed` }))],
    ["subjects", VERBS.map((word) => ({ msg: `${word} of the file failed` }))],
    ["routes", VERBS.map((word) => ({ msg: `GET /${word} HTTP/1.1` }))],
    ["levels", VERBS.map((word, at) => ({ level: at ? 30 : 50, msg: `the state is now ${word}` }))],
  ])("keep apart messages that differ in their %s", async (_, records) => {
    expect(await patternsOf(records)).toHaveLength(records.length);
  });

  test("have exact counts when there are too many to hold", async () => {
    const messageOf = (at) => (at % 3000 === 0 ? "steady" : at % 2 ? `user ${nameOf(at)} logged in` : nameOf(at));
    const log = await openText(
      range(60_000)
        .map((at) => `INFO ${messageOf(at)}\n`)
        .join(""),
    );
    const patterns = await log.patterns({ limit: Infinity });
    expect(patterns.length).toBeLessThanOrEqual(20_000);
    expect(patterns[0]).toMatchObject({ pattern: "user * logged in", count: 30_000 });
    for (const { query, count } of patterns.slice(0, 3)) expect((await log.filter({ query })).count).toBe(count);
  });
});

const SOURCES = {
  "a file": (bytes) => openLog(new Blob([bytes]), { layout: "auto" }),
  "a live log": (bytes, seed) => appendAll(splitAtRandom(bytes, seed, 300)),
  "a remote log": async (bytes) => {
    const log = await (await serveFile(bytes)).open({ layout: "auto", maxBytes: 2 ** 16, from: "end" });
    while (log.hasEarlier) await log.loadEarlier();
    return log;
  },
};

describe.each(Object.keys(SOURCES))("in %s, a query keeps exactly the count", { timeout: 60_000 }, (kind) => {
  const strings = ["1.1", "1.10", "1.100", "0e123456", "0e654321", "a b", "A B", "", 'é"\\', "a*", "5xx", "2026-05-02"];
  const string = fc.constantFrom(...strings);
  const lookalike = fc.constantFrom(200, "200", [200], 1.1, null, "null", true, "true", 1e21, "\x1b[1ma b\x1b[0m");
  const word = fc.constantFrom("kiln", "lit", "7", "a-1.", "**", "é", '"', "\x1b[31mred", "\\", ":", "\t");
  const message = fc.oneof(
    fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(" ")),
    fc.tuple(fc.nat(13), fc.nat(1)).map(([user, city]) => `user ${nameOf(user)} came from ${nameOf(city)}`),
    fc.nat(13).map((city) => `user h came from ${nameOf(city)}`),
  );
  const attributesOf = (record) =>
    Object.entries(record).map(([key, value]) => ({ key, value: { stringValue: `${value}` } }));
  const WRITERS = [
    ({ msg, ...fields }) => JSON.stringify({ level: 30, msg, message: "other", ...fields }),
    ({ msg, s }) => `level=info msg=${JSON.stringify(msg)} s=${JSON.stringify(s)}`,
    ({ msg }) => `2026-03-09 08:00:01 INFO ${msg}`,
    (record) => JSON.stringify({ log: `${JSON.stringify({ level: 30, ...record })}\n`, stream: "stdout", time: "" }),
    ({ msg, s, mixed }) => {
      const record = {
        timeUnixNano: "1",
        severityNumber: 9,
        body: { stringValue: msg },
        attributes: attributesOf({ mixed }),
      };
      const scopeLogs = [{ logRecords: [record, record] }];
      return JSON.stringify({ resourceLogs: [{ resource: { attributes: attributesOf({ s }) }, scopeLogs }] });
    },
  ];
  const line = fc
    .tuple(fc.constantFrom(...WRITERS), fc.record({ msg: message, s: string, mixed: fc.oneof(string, lookalike) }))
    .map(([write, record]) => `${write(record)}\n`);

  test("of each value of countBy, and of each pattern", async () => {
    const lines = fc.array(line, { minLength: 60, maxLength: 120 });
    const property = fc.asyncProperty(lines, fc.nat(), async (some, seed) => {
      const latin1 = Buffer.from('{"level":30,"msg":"caf\xe9","s":"caf\xe9"}\n', "latin1");
      const log = await SOURCES[kind](Buffer.concat([encode(some.join("")), latin1]), seed);
      const expected = await log.patterns({ limit: Infinity });
      const withMessage = (await rowsOf(log)).filter(({ message }) => /\S/.test(message));
      expect(expected.reduce((sum, { count }) => sum + count, 0)).toBe(withMessage.length);
      for (const [field, exact] of [
        ["s", false],
        ["level", false],
        ["mixed", true],
        ["message", true],
      ]) {
        const { values } = await log.countBy(field, { limit: 25 });
        for (const { value, count } of values.filter(({ value }) => !Array.isArray(value))) {
          expected.push({ query: termFor(field, value, { exact }), count });
        }
      }
      for (const { query, count } of expected) {
        expect([query, (await log.filter({ query })).count]).toEqual([query, count]);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 4, endOnFailure: true });
  });
});
