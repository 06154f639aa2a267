// What each type of column makes of a value. One that it would have to change is an error.

import { parseColumns } from "json-sluice";
import { describe, expect, test } from "vitest";
import { collect } from "../../support/streams.js";
import { settleRows } from "./support.js";

const read = (type, text, options) => settleRows(parseColumns(`{"v":${text}}\n`, { columns: { v: type }, ...options }));

const FITTING = [
  ["float64", "1.5", 1.5],
  ["float64", "-0", -0],
  ["float64", '"1.5e3"', 1500],
  ["float64", '"+037.50"', 37.5],
  ["int32", '"-007"', -7],
  ["float64", "5e-324", 5e-324],
  ["float64", "0.000000000000000000000000e-999", 0],
  ["float32", "0.1", Math.fround(0.1)],
  ["float32", "3.4028235e38", Math.fround(3.4028235e38)],
  ["int32", "-2147483648", -(2 ** 31)],
  ["int32", "1e3", 1000],
  ["int32", "12.0", 12],
  ["int32", '"1.50e1"', 15],
  ["int32", "-0", 0],
  ["int32", '"\\u0034\\u0032"', 42],
  ["int64", "9007199254740993", 2n ** 53n + 1n],
  ["int64", "9007199254740993.0", 2n ** 53n + 1n],
  ["int64", '"9223372036854775807"', 2n ** 63n - 1n],
  ["int64", "-9223372036854775808", -(2n ** 63n)],
  ["time", "1700000000000.5", 1700000000000.5],
  ["time", "-1", -1],
  ["time", '"2024-02-29"', Date.UTC(2024, 1, 29)],
  ["time", '"2024-05"', Date.UTC(2024, 4)],
  ["time", '"2024-05-01T12:00:00"', Date.UTC(2024, 4, 1, 12)],
  ["time", '"2024-05-01 12:00:00.123456"', Date.UTC(2024, 4, 1, 12, 0, 0, 123)],
  ["time", '"2024-05-01T12:00:00\\u002B02:00"', Date.UTC(2024, 4, 1, 10)],
  ["time", '"0000-01-01T00:00:00Z"', Date.parse("0000-01-01T00:00:00Z")],
  ["boolean", "true", 1],
  ["boolean", "false", 0],
  ["string", '""', ""],
  ["string", '"\\ud800é\\n"', "\ud800é\n"],
  ["category", '""', ""],
  ["category", '"\\ufeff😀"', "\ufeff😀"],
];

const REFUSED = {
  float64: ["1e400", "-1e400", '"1e400"', "1e-400", '"abc"', '"NaN"', '" 1"', '"1,5"', '"0x10"', "true", "[1]", "{}"],
  float32: ["3.5e38", "1e-46", '"1e39"', '"+-1"', '"--1"', '"+"', '"1."'],
  int32: ["1.5", '"1.5"', "2147483648", "-2147483649", "1e10", "1e-1", "4294967296", "1e999999999999", "false"],
  int64: ["9223372036854775808", "-9223372036854775809", "18446744073709551616", "1.0000000000000000000001"],
  time: [
    ...['"2023-02-29"', '"2024-04-31"', '"2024-13-01"', '"2024-01-01T25:00"', '"2024-01-01T24:30"', '"01/02/2024"'],
    ...['"2024-01-01T00:00+99:99"', '"2024-01-01 and so on"', '"20240101"', '"1700000000000"', "1.7e18", "true"],
  ],
  boolean: ["0", "1", '"true"'],
  string: ["1", "true", '["a"]'],
  category: ["1", "false", "{}"],
};

test.each(FITTING)("%s reads %s", async (type, text, cell) => {
  expect(await read(type, text)).toEqual({ rows: [[cell]] });
});

describe.each(Object.entries(REFUSED))("%s", (type, texts) => {
  test.each(texts)("refuses %s", async (text) => {
    const { rows, error } = await read(type, text);
    expect(rows).toEqual([]);
    expect(error).toMatchObject({
      code: "schema",
      line: 1,
      offset: 0,
      raw: `{"v":${text}}`,
      issues: [{ path: ["v"] }],
    });
    expect(error.message).toContain(`column "v": ${text} is `);
  });
});

test("lenient lets NaN and Infinity into floats, as values, and into nothing else", async () => {
  const lenient = true;
  expect(await read("float64", "NaN", { lenient })).toEqual({ rows: [[NaN]] });
  expect(await read("float32", "-Infinity", { lenient })).toEqual({ rows: [[-Infinity]] });
  for (const type of ["int32", "time", "boolean", "string"]) {
    expect((await read(type, "NaN", { lenient })).error.code).toBe("schema");
  }
  expect((await read("float64", "NaN")).error.code).toBe("syntax");
});

test("each type has its array, and its filler where there is no value", async () => {
  const types = ["float64", "float32", "int32", "int64", "time", "boolean", "string", "category"];
  const columns = Object.fromEntries(types.map((type) => [type, { type, field: "v" }]));
  const [table] = await collect(parseColumns('{}\n{"v":null}\n{"v":""}\n', { columns }));
  expect(table).toStrictEqual({
    length: 3,
    columns: {
      float64: Float64Array.of(NaN, NaN, NaN),
      float32: Float32Array.of(NaN, NaN, NaN),
      int32: Int32Array.of(0, 0, 0),
      int64: BigInt64Array.of(0n, 0n, 0n),
      time: Float64Array.of(NaN, NaN, NaN),
      boolean: Uint8Array.of(0, 0, 0),
      string: [null, null, ""],
      category: { codes: Int32Array.of(-1, -1, 0), values: [""] },
    },
    valid: Object.fromEntries(types.map((type) => [type, Uint8Array.of(/string|category/.test(type) ? 0b100 : 0)])),
  });
});
