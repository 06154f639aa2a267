// The parts of the viewer that need no page.

import { expect, test } from "vitest";
import { spansOf } from "../../../js/viewer/ansi.js";
import { Clock } from "../../../js/viewer/clock.js";
import { coalesce } from "../../../js/viewer/state/coalesce.js";

test("the entry can be imported on a server", async () => {
  expect((await import("json-sluice/viewer")).JsonLogViewer).toBeTypeOf("function");
});

test.each([
  ["UTC", "2026-05-01 22:03:04.500", "2026-05-01T22:03:04.500Z"],
  ["Asia/Kolkata", "2026-05-02 03:33:00.000", "2026-05-01T22:03:00Z"],
  ["America/St_Johns", "2026-01-01 00:00:00.000", "2026-01-01T03:30:00Z"],
  ["Europe/Berlin", "2026-03-29 01:59:00.000", "2026-03-29T00:59:00Z"],
  ["Europe/Berlin", "2026-03-29 03:00:00.000", "2026-03-29T01:00:00Z"],
])("in %s, %s is %s", (zone, shown, instant) => {
  const clock = new Clock(zone);
  expect(clock.format(Date.parse(instant))).toBe(shown);
  expect(clock.parse(shown, 0)).toBe(Date.parse(instant));
});

test.each([
  ["9:05", "2026-05-02T07:05:00Z"],
  ["2026-05-03", "2026-05-02T22:00:00Z"],
  ["2026-05-03T10:00:00Z", "2026-05-03T10:00:00Z"],
  ["1777672980", "2026-05-01T22:03:00Z"],
  ["25:61", "no time"],
  ["T", "no time"],
  ["noon", "no time"],
])("just after midnight in Berlin, %s means %s", (text, instant) => {
  expect(new Clock("Europe/Berlin").parse(text, Date.parse("2026-05-01T22:03:00Z"))).toBe(Date.parse(instant));
});

test.each([
  [
    "\x1b[1;31ma\x1b[22mb\x1b[mc",
    [
      ["a", "rgb(187, 0, 0)", true],
      ["b", "rgb(187, 0, 0)", false],
      ["c", undefined, false],
    ],
  ],
  [
    "\x1b[92ma\x1b[39mb",
    [
      ["a", "rgb(0, 255, 0)", false],
      ["b", undefined, false],
    ],
  ],
  [
    "\x1b[38;5;208ma\x1b[38;2;1;2;3mb",
    [
      ["a", "rgb(255, 135, 0)", false],
      ["b", "rgb(1, 2, 3)", false],
    ],
  ],
  ["\x1b[31m\x1b[2Ka", [["a", "rgb(187, 0, 0)", false]]],
  ["\x1b[4:3ma\nb", [["a\nb", undefined, false]]],
  ["\x1b[48;2;1;31;0ma", [["a", undefined, false]]],
  ["\x1b[2K\x1b[?25l\x1b(B\x1b]8;;http://a.test\x1b\\a\x1b]8;;\x07\x1b[3", [["a", undefined, false]]],
])("the terminal text %j has its spans", (text, spans) => {
  expect(spansOf(text).map(({ text, colour, isBold = false }) => [text, colour, isBold])).toEqual(spans);
});

test("calls during a run share one more run, and wait for it", async () => {
  let runs = 0;
  let during;
  const run = coalesce(async () => {
    if (++runs === 1) during = [run(), run()];
  }, expect.unreachable);
  await run();
  await Promise.all(during);
  expect(runs).toBe(2);
});
