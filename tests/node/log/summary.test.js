import fc from "fast-check";
import { Log } from "json-sluice/log";
import { describe, expect, test } from "vitest";
import { linesText, openText } from "./reference.js";

const NOON = Date.UTC(2026, 2, 9, 12);
/** With `maxBytes` this small, a log has a segment for each kilobyte, and these logs are too short to lose any. */
const MANY_SEGMENTS = { maxBytes: 8000 };

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

describe("countBy", () => {
  test("equals a count in a Map", async () => {
    const value = fc.constantFrom("a", "é\n", "200", 200, 0.5, true, null, "", [1], { b: 1 }, undefined);
    const property = fc.asyncProperty(
      fc.array(value, { maxLength: 300, size: "max" }),
      fc.nat(12),
      async (values, limit) => {
        const log = await openText(linesText(values.map((b) => ({ a: { b } }))), MANY_SEGMENTS);
        const present = values.filter((each) => each !== undefined);
        const all = [...groupBy(present, JSON.stringify).values()].map((same) => ({
          value: same[0],
          count: same.length,
        }));
        const commonest = all.sort((a, b) => b.count - a.count).slice(0, limit);
        const other = present.length - commonest.reduce((sum, { count }) => sum + count, 0);
        expect(await log.countBy("a.b", { limit })).toEqual({
          values: commonest,
          other,
          missing: values.length - present.length,
        });
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 80 });
  });

  test("takes spellings of one value as one, and keeps long ids apart", async () => {
    const log = await openText(
      ['"é"', '"\\u00e9"', "1.0", "1", "9007199254740993", "9007199254740992"]
        .map((json) => `{"a":${json}}\n`)
        .join(""),
    );
    const { values } = await log.countBy("a");
    expect(values.map(Object.values)).toEqual([
      ["é", 2],
      [1, 2],
      [9007199254740993n, 1],
      [9007199254740992n, 1],
    ]);
  });

  test("finds the common values among too many to keep, and says that it is approximate", async () => {
    const idOf = (at) => (at % 10 === 0 ? "steady" : at > 250_000 && at % 10 === 1 ? "late" : at);
    const log = await openText(linesText(Array.from({ length: 300_000 }, (_, at) => ({ id: idOf(at) }))));
    expect(await log.countBy("id", { limit: 2 })).toEqual({
      values: [
        { value: "steady", count: 30_000 },
        { value: "late", count: 5000 },
      ],
      other: 265_000,
      missing: 0,
      approximate: true,
    });
    expect((await log.countBy("id", { limit: Infinity })).values.length).toBeLessThanOrEqual(100_000);
  });
});

describe("stats", () => {
  test("equal those of the sorted numbers, and percentiles do within 0.4%", async () => {
    const number = fc.oneof(
      fc.integer({ min: -5, max: 600 }),
      fc.double({ min: 1000, max: 1010, noNaN: true }),
      fc.integer(),
    );
    const record = fc.record({
      n: fc.oneof(number, number.map(String), fc.constantFrom("n/a", null)),
      g: fc.constantFrom("a", 1, undefined),
    });
    const percentiles = [0, 1, 50, 95, 100];
    const property = fc.asyncProperty(
      fc.array(record, { maxLength: 150, size: "max" }),
      fc.boolean(),
      async (values, isGrouped) => {
        const log = await openText(linesText(values), MANY_SEGMENTS);
        const found = await log.stats("n", { percentiles, by: isGrouped ? "g" : undefined });
        const groups = groupBy(
          values.filter(({ n }) => n !== null && n !== "n/a"),
          ({ g }) => (isGrouped ? g : undefined),
        );
        expect(found.map(({ count }) => count)).toEqual(
          [...groups.values()].map(({ length }) => length).sort((a, b) => b - a),
        );
        for (const stats of found) {
          const sorted = groups
            .get(stats.group)
            .map(({ n }) => Number(n))
            .sort((a, b) => a - b);
          expect([stats.min, stats.max]).toEqual([sorted[0], sorted.at(-1)]);
          expect(stats.mean).toBeCloseTo(sorted.reduce((sum, n) => sum + n) / sorted.length, 3);
          percentiles.forEach((percentile, at) => {
            const exact = sorted[Math.max(0, Math.ceil((percentile * sorted.length) / 100) - 1)];
            expect(Math.abs(stats.percentiles[at] - exact)).toBeLessThanOrEqual(0.004 * Math.abs(exact));
          });
        }
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 80 });
  });

  test("group by the row's level, and lump the groups past the limit", async () => {
    const log = await openText(
      linesText(Array.from({ length: 10_005 }, (_, n) => ({ n, level: n < 2 ? "ERROR" : 30 }))),
    );
    expect(await log.stats("n", { by: "level" })).toMatchObject([
      { group: "info", min: 2 },
      { group: "error", mean: 0.5 },
    ]);
    expect((await log.stats("n", { by: "n" })).slice(9999)).toMatchObject([{ group: 9999 }, { other: true, count: 5 }]);
    await expect(log.stats("n", { percentiles: [101] })).rejects.toThrow(/from 0 to 100/);
  });
});

describe.each([
  ["of the index", {}, {}],
  ["of a field", { layout: undefined }, { time: "time" }],
])("a histogram %s", (_, options, fields) => {
  const histogramOf = async (times) =>
    (await openText(linesText(times.map((time) => ({ time }))), options)).histogram(fields);
  const sum = (counts) => counts.reduce((a, b) => a + b, 0);

  test.each([0, "0001-01-01T00:00:00Z"])("is not flattened by a time of %j", async (zero) => {
    const { start, width, buckets, totals } = await histogramOf([NOON, zero, NOON + 99]);
    expect([start, width, buckets.length, sum(totals)]).toEqual([NOON, 1, 100, 3]);
  });

  test("of whole seconds has no empty bars between them", async () => {
    const { width, buckets } = await histogramOf(Array.from({ length: 50 }, (_, second) => NOON + 1000 * second));
    expect([width, buckets.map(sum)]).toEqual([1000, new Array(50).fill(1)]);
  });
});

test("under a layout, a histogram's groups are the levels", async () => {
  const log = await openText(`{"time":${NOON},"level":50,"g":1}\ntrace\n{"time":${NOON},"level":"I"}\n{}\n`);
  expect((await log.histogram()).totals).toEqual([0, 0, 1, 0, 2, 0, 1]);
  expect((await log.histogram({ by: "level", groups: [["error", "fatal"]] })).buckets).toEqual([[2, 1]]);
  expect((await log.histogram({ by: "g", groups: [[1]] })).buckets).toEqual([[1, 2]]);
});

test("indexOfTime gives the first row at or after a time, in a file that is out of order too", async () => {
  const log = await openText(linesText([0, 5, 3, undefined, 9].map((at) => ({ time: NOON + at }))));
  expect([-1, 0, 3, 6, 10].map((at) => log.indexOfTime(NOON + at))).toEqual([0, 0, 1, 4, 5]);
});

test("subscribers hear of each change of rows, until they stop", async () => {
  const log = new Log();
  const matches = log.select({ text: "1" });
  const heard = [];
  const stop = log.subscribe(() => heard.push(`log ${log.count}`));
  matches.subscribe(() => heard.push(`matches ${matches.count}`));
  for (const piece of ["1", "\n", "", "1\n"]) {
    await log.append(piece);
    await matches.update();
    if (log.count > 0) stop();
  }
  expect(heard).toEqual(["log 1", "matches 1", "matches 2"]);
});
