// Random records, columns, formats and splits, against the reference. A failure names its seed.

import { parseColumns } from "json-sluice";
import { expect, test } from "vitest";
import { encode, seeded, settle, splitAtRandom } from "../../support/streams.js";
import { find, rowOf } from "./reference.js";
import { rowsOf } from "./support.js";

const SEEDS = Number(process.env.COLUMN_SEEDS ?? 400);

const TYPES = ["float64", "float32", "int32", "int64", "time", "boolean", "string", "category"];
const KEYS = ["a", "b", "a.b", "0", "1", "é", "__proto__", "a_key_that_is_longer_than_thirty_two_bytes", ""];
const EDGES = `0 -0 0.0 0e999 1e3 1E+2 1.5 1.50e1 150e-1 1e-1 2147483647 2147483648 -2147483648 -2147483649
  9007199254740993 9007199254740993.0 9223372036854775807 9223372036854775808 -9223372036854775808
  -9223372036854775809 18446744073709551616 0.000000000000000000000001e24 1.000000000000000000001 3.4028235e38
  3.5e38 1e-45 1e-46 5e-324 1e-400 1e400 -1e400 8640000000000000 8640000000000001 1e99999999999`.split(/\s+/);
const TEXTS = [
  "",
  "x",
  "red",
  "é",
  "e\u0301",
  "수문",
  "😀",
  "\ud800",
  'a"\\\n',
  "true",
  "NaN",
  " 1",
  "01",
  "1 ",
  "0x1",
];
const SPACES = ["", "", " ", "\t "];

function generator(seed) {
  const random = seeded(seed);
  const below = (limit) => Math.floor(random() * limit);
  const oneOf = (choices) => choices[below(choices.length)];
  const some = (most, make) => Array.from({ length: below(most + 1) }, make);
  const padded = (number, width = 2) => String(number).padStart(width, "0");

  const whole = () => String(below(2000) - 1000);
  const anyNumber = () => oneOf([whole(), String((random() - 0.5) * 10 ** (below(30) - 10)), oneOf(EDGES)]);
  const number = (text) => (random() < 0.2 ? text : { number: text });
  function iso() {
    const date = `${padded(oneOf([below(10000), 2024, 1900]), 4)}-${padded(1 + below(12))}-${padded(1 + below(31))}`;
    const clock = `${padded(below(24))}:${padded(below(60))}${oneOf(["", ":07", ":59.5", ":00.123456"])}`;
    return random() < 0.2 ? date : `${date}${oneOf("T ")}${clock}${oneOf(["", "Z", "+05:30", "-08:00"])}`;
  }
  const text = () => oneOf([oneOf(TEXTS), `value ${below(30)}`, "long ".repeat(below(9))]);
  const suiting = {
    float64: () => number(anyNumber()),
    float32: () => number(anyNumber()),
    int32: () => number(whole()),
    int64: () => number(whole()),
    time: () => (random() < 0.7 ? iso() : { number: anyNumber() }),
    boolean: () => random() < 0.5,
    string: text,
    category: text,
  };
  function anything(depth = 0) {
    const kind = below(depth < 2 ? 6 : 4);
    if (kind === 4) return some(3, () => anything(depth + 1));
    if (kind === 5) return { members: some(3, () => [oneOf(KEYS), anything(depth + 1)]) };
    return kind === 0 ? oneOf([null, ""]) : suiting[oneOf(TYPES)]();
  }

  const fieldOf = () => [oneOf(KEYS), ...some(random() < 0.5 ? 0 : 2, () => oneOf(KEYS))].join(".");
  const columns = {};
  for (let index = below(4); index >= 0; index--) {
    columns[`c${index}`] = { type: oneOf(TYPES), field: fieldOf(), optional: random() < 0.5 };
  }

  /** Makes values that have `parts` as their path, in one of the ways that a dotted name can be spelled. */
  function nested(parts, leaf) {
    if (parts.length === 0) return leaf;
    if (parts[0] === "0" && random() < 0.5) {
      const inner = nested(parts.slice(1), leaf);
      return () => [inner(), ...some(1, anything)];
    }
    const [key, inner] = memberFor(parts, leaf);
    return () => ({ members: [[key, inner()]] });
  }
  function memberFor(parts, leaf) {
    const count = 1 + below(parts.length);
    return [parts.slice(0, count).join("."), nested(parts.slice(count), leaf)];
  }
  // Records mostly repeat a few shapes, as real ones do, and now and then hold a surprise.
  const surprise = oneOf([0, 0.02, 0.2]);
  function shape() {
    const wanted = Object.values(columns).filter(() => random() < 0.85);
    const members = wanted.map(({ field, type }) =>
      memberFor(field.split("."), () => (random() < surprise ? anything() : suiting[type]())),
    );
    for (const other of some(3, () => [random() < 0.2 ? oneOf(KEYS) : `other${below(3)}`, anything])) {
      members.splice(below(members.length + 1), 0, other);
    }
    return () => ({ members: members.map(([key, make]) => [key, random() < surprise / 2 ? anything() : make()]) });
  }
  const shapes = [shape(), ...some(2, shape)];
  const records = some(60, () => (random() < surprise / 2 ? anything() : oneOf(shapes)()));

  const space = oneOf(SPACES);
  const escaping = oneOf([0, 0, 0.1]);
  function quote(string) {
    const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return random() < escaping ? `"${string.split("").map(escaped).join("")}"` : JSON.stringify(string);
  }
  function write(value) {
    if (typeof value === "string") return quote(value);
    if (Array.isArray(value)) return `[${value.map(write).join(`,${space}`)}]`;
    const members = value?.members?.map(([key, inner]) => `${quote(key)}:${space}${write(inner)}`);
    return members ? `{${space}${members.join(`,${space}`)}${space}}` : (value?.number ?? String(value));
  }
  return { random, oneOf, columns, records, texts: records.map(write), filtered: oneOf(Object.values(columns)).field };
}

/** Each gives the text, its options, and the line of the record with a given index. */
const FRAMINGS = [
  (texts) => [texts.join("\n"), { format: "ndjson" }, (index) => index + 1],
  (texts) => [`{"rows":[\n${texts.join(",\n")}]}`, { path: "$.rows[*]", format: "json" }, (index) => index + 2],
  (texts) => [`\n[${texts.join(",")}]\n`, { path: "$[*]", format: "ndjson" }, () => 2],
  (texts) => [texts.map((text) => `data: ${text}\n\n`).join(""), { format: "sse" }, (index) => 2 * index + 1],
  (texts) => [texts.map((text) => `\x1e${text}\n`).join(""), { format: "json-seq" }, (index) => index + 1],
];

function expectedOf(records, columns, isKept, skips, lineOf) {
  const rows = [];
  const errors = [];
  for (const [index, record] of records.entries()) {
    if (!isKept(record)) continue;
    const row = rowOf(record, columns);
    if (Array.isArray(row)) rows.push(row);
    else errors.push({ code: "schema", line: lineOf(index), column: row });
    if (errors.length > 0 && !skips) return { rows, errors };
  }
  const isAbsent = ({ field, optional }) => !optional && records.every((record) => find(record, field) === undefined);
  const column = Object.keys(columns).find((name) => isAbsent(columns[name]));
  if (column && records.length > 0) errors.push({ code: "format", line: undefined, column });
  return { rows, errors };
}

test("tables and errors are those of the reference", async () => {
  const totals = { rows: 0, schema: 0, format: 0 };
  for (let seed = 0; seed < SEEDS; seed++) {
    const { random, oneOf, columns, records, texts, filtered } = generator(seed);
    const [text, framing, lineOf] = oneOf(FRAMINGS)(texts);
    const [skips, accumulate, filters] = [random() < 0.8, random() < 0.3, random() < 0.25];
    const errors = [];
    const { values, error } = await settle(
      parseColumns(splitAtRandom(encode(text), seed, oneOf([8, 200, 5000, 100_000])), {
        ...framing,
        columns,
        accumulate,
        where: filters ? { [filtered]: { $exists: true } } : undefined,
        onError: skips ? (skipped) => errors.push(skipped) : undefined,
      }),
    );
    if (error) errors.push(error);

    const isKept = (record) => !filters || find(record, filtered) !== undefined;
    const expected = expectedOf(records, columns, isKept, skips, lineOf);
    const brief = ({ code, line, message }) => ({ code, line, column: /column "(\w+)"/.exec(message)?.[1] ?? message });
    expect(errors.map(brief), `seed ${seed}`).toEqual(expected.errors);
    expect(rowsOf(accumulate ? values.slice(-1) : values), `seed ${seed}`).toEqual(expected.rows);
    // Earlier tables are read only now, so that a change to one would show.
    for (const table of accumulate ? values : []) {
      expect(rowsOf([table]), `seed ${seed}`).toEqual(expected.rows.slice(0, table.length));
    }
    totals.rows += expected.rows.length;
    for (const { code } of errors) totals[code]++;
  }
  expect(totals.rows).toBeGreaterThan(5 * SEEDS);
  expect(totals.schema).toBeGreaterThan(SEEDS);
  expect(totals.format).toBeGreaterThan(SEEDS / 100);
});
