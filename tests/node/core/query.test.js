// `path`, `where` and `pick`, against the same thing written plainly over JSON.parse.

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assertSame } from "../../support/cases.js";
import { cut, cutting, FORMATS, FRAMINGS, framed, jsonText } from "./support/arbitraries.js";
import { check } from "./support/property.js";
import { located, matches, picked, selected } from "./support/query.js";
import { summaryOf, valuesOf } from "./support/read.js";

const LONG = "k".repeat(65);
const NAMES = ["a", "a", "b", "a.b", "b.a", "é🌙", "", "__proto__", LONG];
const OPERANDS = [null, true, false, 0, 1, -1, 1.5, 1e21, "", "a", "error", "é", "🌙", "\uffff", "1"];
const SPELLINGS = ["1.0", "10e-1", "-0", "1e400", '"\\u0065rror"', '"an error"', '"\\ud83c\\udf19"'];

const key = fc.constantFrom(
  ...NAMES.map((name) => JSON.stringify(name)),
  '"\\u0061"',
  '"a\\u002eb"',
  '"a.b.a"',
  '"0"',
  '"a.0"',
);
const scalar = fc.constantFrom(...OPERANDS.map((operand) => JSON.stringify(operand)), ...SPELLINGS);
const PARTS = [...NAMES, "0", "0", "1", "01"];
const field = fc.oneof(
  fc.constantFrom(...PARTS),
  fc.array(fc.constantFrom(...PARTS), { minLength: 1, maxLength: 3 }).map((names) => names.join(".")),
);
const operand = fc.constantFrom(...OPERANDS, 1n, Number.POSITIVE_INFINITY);
const entry = (name, value) => fc.tuple(name, value).map((pair) => Object.fromEntries([pair]));
const merged = (part) =>
  fc.array(part, { minLength: 1, maxLength: 2 }).map((parts) => Object.fromEntries(parts.flatMap(Object.entries)));

const { filter } = fc.letrec((tie) => ({
  operators: merged(
    fc.oneof(
      entry(fc.constantFrom("$eq", "$ne", "$gt", "$gte", "$lt", "$lte"), operand),
      entry(fc.constantFrom("$in", "$nin"), fc.array(operand)),
      fc.record({ $exists: fc.boolean() }),
      fc.record({ $contains: fc.constantFrom("", "rr", "é", "\ud83c") }),
      fc.record({ $not: entry(fc.constantFrom("$eq", "$gt"), operand) }),
    ),
  ),
  filter: fc.oneof(
    { maxDepth: 3 },
    merged(entry(field, fc.oneof(operand, tie("operators"), tie("operators")))),
    entry(fc.constantFrom("$and", "$or"), fc.array(tie("filter"), { maxLength: 3 })),
    fc.record({ $not: tie("filter") }),
  ),
}));

const steps = fc.array(fc.oneof(fc.constant(null), fc.nat(2), fc.constantFrom(...NAMES)), { maxLength: 3 });
const spell = (step, index) => {
  if (step === null) return index % 2 ? ".*" : "[*]";
  if (typeof step === "number") return `[${step}]`;
  return /^[^.]+$/.test(step) && index % 2 === 0 ? `.${step}` : `['${step}']`;
};
const pathOf = (path) => `$${path.map(spell).join("")}`;

const pathEntry = fc.record(
  {
    path: fc.array(fc.constantFrom(null, 0, 1, "a", "b", LONG), { minLength: 1, maxLength: 3 }),
    where: filter,
    pick: fc.array(field),
  },
  { requiredKeys: ["path"] },
);
const overlap = (a, b) => a.path.every((step, at) => [null, undefined, step].includes(b.path[at]) || step === null);
const inTextOrder = (a, b) => a.ranks.map((rank, at) => rank - b.ranks[at]).find(Boolean);

describe.each(FORMATS)("in %s", (format) => {
  const records = fc.array(jsonText({ ...FRAMINGS[format], key, scalar }), { minLength: 4, maxLength: 12 });
  const assertGives = (texts, how, options, expected) =>
    assertSame(valuesOf(cut(framed(format, texts), how), { format, ...options }), expected);
  const parsed = (texts) => texts.map((text) => JSON.parse(text));

  test("where keeps what a plain filter keeps", () =>
    check(200, records, filter, cutting, (texts, where, how) => {
      assertGives(
        texts,
        how,
        { where },
        parsed(texts).filter((value) => matches(value, where)),
      );
    }));

  test("pick keeps the named fields, nested as they were", () =>
    check(120, records, fc.array(field, { maxLength: 4 }), cutting, (texts, pick, how) => {
      assertGives(
        texts,
        how,
        { pick },
        parsed(texts).map((value) => picked(value, pick)),
      );
    }));

  test("path gives its matches in text order, duplicate keys included", () =>
    check(120, records, steps, cutting, (texts, path, how) => {
      assertGives(
        texts,
        how,
        { path: pathOf(path) },
        texts.flatMap((text) => selected(text, path)),
      );
    }));

  test("paths gives the matches of every entry in text order, each with its place", () =>
    check(150, records, fc.array(pathEntry, { minLength: 1, maxLength: 4 }), cutting, (texts, candidates, how) => {
      const entries = candidates.filter((entry, index) => !candidates.slice(0, index).some((e) => overlap(e, entry)));
      const paths = Object.fromEntries(entries.map((entry, index) => [index, { ...entry, path: pathOf(entry.path) }]));
      const itemsOf = (text) =>
        entries
          .flatMap(({ path, where = {}, pick }, index) =>
            located(text, path)
              .filter(({ value }) => matches(value, where))
              .map((match) => ({ ...match, name: `${index}`, value: pick ? picked(match.value, pick) : match.value })),
          )
          .sort(inTextOrder)
          .map(({ name, path, value }) => ({ name, path, value }));
      assertGives(texts, how, { paths }, texts.flatMap(itemsOf));
    }));

  test("path, where and pick apply in that order", () =>
    check(60, records, filter, fc.array(field), cutting, (texts, where, pick, how) => {
      const kept = texts.flatMap((text) => selected(text, [null])).filter((value) => matches(value, where));
      assertGives(
        texts,
        how,
        { path: "$.*", where, pick },
        kept.map((value) => picked(value, pick)),
      );
    }));

  test.each([{ path: "$.a" }, { where: { a: 2 } }, { pick: ["a"] }])("what %j skips is still validated", (query) => {
    for (const bad of ["01", '"\\x"', "[1,]", "tru", '{"c"}']) {
      const summary = summaryOf(framed(format, [`{"b":${bad},"a":1}`]), { format, ...query });
      expect(summary, bad).toEqual([format === "json" ? "syntax!" : "syntax"]);
    }
  });
});

test("integers compare exactly, beyond what a double holds", () => {
  const near = fc.tuple(
    fc.constantFrom(2n ** 53n, -(2n ** 53n), 2n ** 64n, 10n ** 19n, -(10n ** 400n)),
    fc.bigInt(-3n, 3n),
  );
  const integer = near.map(([base, step]) => base + step);
  const operator = fc.constantFrom("$eq", "$ne", "$gt", "$gte", "$lt", "$lte");
  return check(300, fc.array(integer), entry(operator, integer), (integers, n) => {
    const input = integers.map((value) => `{"n":${value}}\n`).join("");
    const got = valuesOf(input, { where: { n }, bigInts: "bigint" }).map((value) => BigInt(value.n));
    expect(got).toEqual(integers.filter((value) => matches({ n: value }, { n })));
  });
});

test("a match in json has its own position, and in NDJSON its record's", () => {
  const positions = (input, format) =>
    valuesOf(input, { format, path: "$[*]", meta: true }).map(({ line, offset }) => [line, offset]);
  expect(positions('[\r\n "é",\r\n 2]', "json")).toEqual([
    [2, 4],
    [3, 12],
  ]);
  expect(positions("[]\n[1, 2]\n", "ndjson")).toEqual([
    [2, 3],
    [2, 3],
  ]);
});

test("with path in json, the size limit is the match's and not the document's", () => {
  const input = `{"skipped":"${"x".repeat(200_000)}","rows":[${'"12345678",'.repeat(3)}"123456789"]}`;
  expect(summaryOf(input, { path: "$.rows[*]", maxRecordBytes: 10 })).toEqual([...Array(3).fill("12345678"), "limit!"]);
});

test("outside json, no match of a bad record comes out", () => {
  expect(summaryOf("[1,2,x]\n[3]\n", { format: "ndjson", path: "$[*]" })).toEqual(["syntax", 3]);
});
