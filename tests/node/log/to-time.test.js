import fc from "fast-check";
import { openLog, toTime } from "json-sluice/log";
import { expect, test } from "vitest";

test("toTime and the core read the same millisecond", async () => {
  const time = fc.integer({ min: Date.UTC(1974, 0), max: Date.UTC(2200, 0) });
  const zone = fc.constantFrom("", "Z", " UTC", "+05:30", "-0400", " +02");
  const text = fc
    .tuple(time, fc.constantFrom("T", " "), fc.constantFrom(".", ","), fc.constantFrom(16, 19, 21, 23, 29), zone)
    .map(([at, gap, point, length, ending]) => {
      const inFull = new Date(at).toISOString().replace("T", gap).replace(".", point).replace("Z", "123456");
      return inFull.slice(0, length) + ending;
    });
  // Eighths of a second are exact as doubles.
  const count = time.chain((at) =>
    fc.constantFrom(Math.floor(at / 125) / 8, at, at + 0.5, at * 1000 + 250, BigInt(at) * 10n ** 6n + 250_000n),
  );
  const plain = fc.oneof(text, count, count.map(String), fc.constantFrom("soon", "2026-13-01", -1, 1e21, null));
  const values = fc.sample(
    fc.oneof(
      plain,
      plain.map(($date) => ({ $date })),
    ),
    { seed: 24, numRuns: 2000 },
  );
  const lines = values.map((at) =>
    JSON.stringify({ at }, (_, each) => (typeof each === "bigint" ? `<${each}>` : each)),
  );
  const log = await openLog(new Blob([lines.join("\n").replace(/"<|>"/g, "")]), { layout: { time: "at" } });
  const read = (await log.rows(0, log.count)).map(({ raw, time = Number.NaN }) => [raw, time]);
  expect(read).toEqual(values.map((value, at) => [read[at][0], Math.floor(toTime(value))]));
});
