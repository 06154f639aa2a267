import { parseColumns } from "json-sluice";
import { describe, expect, test } from "vitest";
import { collect, settle, split, streamOf } from "../../support/streams.js";
import { cellsOf, rowsOf, settleRows } from "./support.js";

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`);
const numbered = (count, make) => lines(Array.from({ length: count }, (_, index) => make(index)));

describe("records", () => {
  test("come from a response, by path and filter, with dotted fields", async () => {
    const rows = [1, 2, 3].map((id) => ({ id, place: { at: [id + 0.5, 0], name: `p${id}` } }));
    const columns = { x: { field: "place.at.0", type: "float32" }, "place.name": "string" };
    const tables = parseColumns(Promise.resolve(Response.json({ rows })), {
      path: "$.rows[*]",
      where: { id: { $ne: 2 } },
      columns,
    });
    expect(await settleRows(tables)).toEqual({
      rows: [
        [1.5, "p1"],
        [3.5, "p3"],
      ],
    });
  });

  test("may be arrays, if a field is an index", async () => {
    const columns = { name: { field: "1", type: "string" } };
    expect(await settleRows(parseColumns('[1,"a"]\n[2]\n', { columns }))).toEqual({ rows: [["a"], [null]] });
  });

  test.each([
    ["5", "is not an object"],
    ["null", "is not an object"],
    ['[{"a":1}]', 'is an array. Use path: "$[*]"'],
  ])("are refused if they are %s", async (text, words) => {
    const { rows, error } = await settleRows(parseColumns(`{"a":1}\n${text}\n`, { columns: { a: "int32" } }));
    expect(rows).toEqual([[1]]);
    expect(error).toMatchObject({ code: "schema", line: 2, message: expect.stringContaining(words) });
  });

  test("give the last of duplicate keys, as JSON.parse does", async () => {
    const text = '{"a":"x","a":2,"b":{"c":1},"b":{}}\n'.repeat(3);
    const columns = { a: "int32", "b.c": { type: "int32", optional: true } };
    expect(await settleRows(parseColumns(text, { columns }))).toEqual({ rows: Array(3).fill([2, null]) });
  });

  test("that are skipped leave nothing in any column", async () => {
    const text = '{"s":"a","c":"a","n":1}\n{"s":"b","c":"b","n":1.5}\n{"s":"c",\n{"s":"d","c":"d","n":4}\n';
    const errors = [];
    const columns = { s: "string", c: "category", n: "int32" };
    const tables = await collect(parseColumns(text, { columns, onError: (error) => errors.push(error) }));
    expect(rowsOf(tables)).toEqual([
      ["a", "a", 1],
      ["d", "d", 4],
    ]);
    expect(tables.at(-1).columns.c.values).toEqual(["a", "d"]);
    expect(errors.map(({ code, line }) => `${code} ${line}`)).toEqual(["schema 2", "syntax 3"]);
  });

  test("before an error are given before it, and none after", async () => {
    const stop = new Error("stop");
    const onError = () => {
      throw stop;
    };
    for (const bad of ['{"a":"x"}', '{"a"']) {
      const tables = parseColumns(`{"a":1}\n${bad}\n{"a":3}\n`, { columns: { a: "int32" }, onError });
      expect(await settleRows(tables)).toEqual({ rows: [[1]], error: stop });
    }
  });
});

test("a wide table has each value in its own column, whatever the order of the keys", async () => {
  const names = Array.from({ length: 300 }, (_, index) => `key${index}`);
  const members = names.map((name, index) => [name, index]);
  const orders = [members, members.toReversed(), members.toSorted(), members.toReversed()];
  const columns = Object.fromEntries(names.map((name) => [name, "int32"]));
  const { rows } = await settleRows(parseColumns(lines(orders.map(Object.fromEntries)), { columns }));
  expect(rows).toEqual(orders.map(() => [...names.keys()]));
});

test("a column may be named like a member of every object", async () => {
  const columns = { ["__proto__"]: "int32", constructor: "int32", toString: "int32" };
  const text = '{"__proto__":1,"constructor":2,"toString":null}\n{"constructor":3}\n';
  const [table] = await collect(parseColumns(text, { columns }));
  expect(Object.keys(table.columns)).toEqual(["__proto__", "constructor", "toString"]);
  expect(Object.getPrototypeOf(table.valid)).toBe(Object.prototype);
  expect(table.valid.constructor).toBeUndefined();
  expect(rowsOf([table])).toEqual([
    [1, 2, null],
    [null, 3, null],
  ]);
});

describe("a column that no record had", () => {
  const text = '{"id":1,"user":{"name":"a"},"other":{"x":1}}\n';

  test("is an error at the end, which names the first record's keys", async () => {
    const columns = { id: "int32", name: { field: "user.nmae", type: "string" } };
    const { rows, error } = await settleRows(parseColumns(text, { columns }));
    expect(rows).toEqual([[1, null]]);
    expect(error.code).toBe("format");
    expect(error.message).toContain(
      `"name" (field "user.nmae"). The first record's keys are id, user, user.name, other.`,
    );
  });

  test("is an error after an end marker too", async () => {
    const { error } = await settle(parseColumns(`data: ${text}\ndata: [DONE]\n\n`, { columns: { no: "int32" } }));
    expect(error.code).toBe("format");
  });

  test.each([
    ['{"errors":["no such table"]}', {}, "errors"],
    ['{"error":{"message":"no such table"}}', { path: "$[*]", required: true }, "message"],
  ])("is an error though the filter keeps nothing of %s", async (source, options, keys) => {
    const { error } = await settle(parseColumns(source, { columns: { no: "int32" }, where: { no: 1 }, ...options }));
    expect(error.message).toContain(`The first record's keys are ${keys}.`);
  });

  test.each([
    ["it is optional", text, { columns: { no: { type: "int32", optional: true } } }],
    ["a record has it as null", `${text}{"no":null}`, {}],
    ["a record that the filter drops has it", `${text}{"no":1}`, { where: { id: 1 } }],
    ["there are no records", "", {}],
    ["the path has no matches", '{"rows":[]}', { path: "$.rows[*]" }],
    ["the filter keeps none of those that have it", '{"no":1}', { where: { no: 2 } }],
  ])("is no error if %s", async (_, source, options) => {
    expect((await settle(parseColumns(source, { columns: { no: "int32" }, ...options }))).error).toBeUndefined();
  });
});

test("a required path that the body lacks is an error", async () => {
  const options = { path: "$.rows[*]", required: true, columns: { a: "int32" } };
  expect((await settle(parseColumns('{"errors":[]}', options))).error.code).toBe("format");
});

describe("a table", () => {
  const columns = { n: "float64", s: "string", c: "category" };
  const record = (n) => ({ n: n % 5 === 3 ? null : n, s: `s${n}`, c: `c${n % 7}` });
  const row = (n) => Object.values(record(n));

  test("is the user's to change or transfer", async () => {
    const rows = [];
    for await (const table of parseColumns(split(numbered(5000, record).join(""), 100_000), { columns })) {
      rows.push(...rowsOf([table]));
      const { n, c } = table.columns;
      expect(n.buffer.byteLength).toBe(n.byteLength);
      c.values.reverse();
      structuredClone(table, { transfer: [n.buffer, c.codes.buffer, table.valid.n.buffer] });
    }
    expect(rows).toEqual(Array.from({ length: 5000 }, (_, n) => row(n)));
  });

  test("with accumulate holds all the rows so far, and never changes", async () => {
    const tables = [];
    const copies = [];
    for await (const table of parseColumns(numbered(40, record), { columns, accumulate: true })) {
      tables.push(table);
      copies.push(structuredClone(table));
    }
    expect(tables.map(({ length }) => length)).toEqual(Array.from({ length: 40 }, (_, index) => index + 1));
    expect(tables).toEqual(copies);
    expect(rowsOf(tables.slice(-1))).toEqual(Array.from({ length: 40 }, (_, n) => row(n)));
  });

  test("with accumulate says so if its buffer has been transferred", async () => {
    const tables = parseColumns(numbered(3, record), { columns, accumulate: true });
    const { buffer } = (await tables.next()).value.columns.n;
    structuredClone(buffer, { transfer: [buffer] });
    await expect(tables.next()).rejects.toThrow(/transferred/);
  });

  test("with accumulate copies a bounded number of items for each row, however small the chunks", async () => {
    const count = 200_000;
    const chunks = split(numbered(count, (n) => ({ ...record(n), c: `c${n}` })).join(""), 500);
    const buffers = new Set();
    let copied = 0;
    let last;
    const started = performance.now();
    for await (last of parseColumns(chunks, { columns, accumulate: true })) {
      copied += last.columns.s.length + last.columns.c.values.length;
      buffers.add(last.columns.n.buffer);
    }
    // Waiting pays too, so a slow machine may copy more. A table for each chunk would be 3,500 million items.
    expect(copied).toBeLessThan(100 * count + 20_000 * (performance.now() - started));
    expect(buffers.size).toBeLessThan(20);
    expect(last.length).toBe(count);
    expect(last.columns.c.values[last.columns.c.codes.at(-1)]).toBe(`c${count - 1}`);
  });

  test("that was held back comes though the source is silent", async () => {
    async function* source() {
      yield numbered(10_000, record).join("");
      yield* lines([record(0)]);
      await new Promise(() => {});
    }
    for await (const table of parseColumns(source(), { columns, accumulate: true })) {
      if (table.length < 10_001) continue;
      expect(cellsOf(table, "s").at(-1)).toBe("s0");
      break;
    }
  });

  test("that was held back comes before the source's failure", async () => {
    const failure = new Error("gone");
    async function* source() {
      yield numbered(10_000, record).join("");
      yield* lines([record(0)]);
      throw failure;
    }
    const { values, error } = await settle(parseColumns(source(), { columns, accumulate: true }));
    expect(values.at(-1).length).toBe(10_001);
    expect(error).toBe(failure);
  });
});

test("two streams at once keep their own columns and codes", async () => {
  const first = parseColumns(lines([{ a: "x" }, { a: "y" }]), { columns: { a: "category" } });
  const second = parseColumns(lines([{ a: "y", b: 1 }]), { columns: { b: "int32", a: "category" } });
  expect((await first.next()).value.columns.a).toEqual({ codes: Int32Array.of(0), values: ["x"] });
  expect((await second.next()).value.columns.a).toEqual({ codes: Int32Array.of(0), values: ["y"] });
  expect((await first.next()).value.columns.a).toEqual({ codes: Int32Array.of(1), values: ["x", "y"] });
});

describe("the source", () => {
  const columns = { a: "int32" };
  const endless = (onCancel) =>
    streamOf({ [Symbol.iterator]: () => ({ next: () => ({ value: '{"a":1}\n' }) }) }, { onCancel });

  test.each([
    ["leaving the loop", (tables) => tables.next().then(() => tables.return())],
    ["leaving before the first table", (tables) => tables.return()],
    ["an abort", (tables, controller) => controller.abort() ?? expect(tables.next()).rejects.toThrow(/abort/i)],
  ])("is cancelled by %s", async (_, stop) => {
    let cancels = 0;
    const controller = new AbortController();
    const tables = parseColumns(
      endless(() => void cancels++),
      { columns, signal: controller.signal },
    );
    await stop(tables, controller);
    expect(cancels).toBe(1);
    expect(await tables.next()).toEqual({ done: true, value: undefined });
  });

  test("has its status and Content-Type read", async () => {
    expect((await settle(parseColumns(new Response("no", { status: 503 }), { columns }))).error.code).toBe("http");
    const events = new Response('{"a":1}\n', { headers: { "content-type": "text/event-stream" } });
    expect((await settle(parseColumns(events, { columns }))).error.message).toContain("where SSE was expected");
  });

  test("has its progress counted in rows", async () => {
    const seen = [];
    await collect(parseColumns(new Blob(['{"a":1}\n'.repeat(3)]), { columns, onProgress: (at) => seen.push(at) }));
    expect(seen.at(-1)).toEqual({ bytes: 24, total: 24, values: 3 });
  });
});

test.each([
  [undefined, "must be an object"],
  [{}, '"columns" must name a column'],
  [{ columns: {} }, '"columns" must name a column'],
  [{ columns: ["a"] }, '"columns" must be an object'],
  [{ columns: { a: "number" } }, 'needs a type at "a"'],
  [{ columns: { a: { field: "b" } } }, 'needs a type at "a"'],
  [{ columns: { a: { type: "int32", path: "b" } } }, '"path" is unknown'],
  [{ columns: { a: "int32" }, where: { a: { $like: 1 } } }, '"where"'],
  ...["paths", "pick", "schema", "meta", "batch", "payload"].map((name) => [
    { columns: { a: "int32" }, [name]: true },
    `"${name}" is unknown`,
  ]),
])("the options %j are refused at once", (options, words) => {
  expect(() => parseColumns("", options)).toThrow(expect.objectContaining({ name: "TypeError" }));
  expect(() => parseColumns("", options)).toThrow(words);
});
