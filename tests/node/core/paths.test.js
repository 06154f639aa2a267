// What `paths` adds to `path`. query.test.js holds its matches to a reference, and tests/cases has `required`.

import { fetchStream, parse } from "json-sluice";
import { expect, test } from "vitest";
import { z } from "zod";
import { collect } from "../../support/streams.js";
import { summaryOf, valuesOf } from "./support/read.js";

const PAGE = '{"rows":[{"id":1},{"id":"x"}],"next":"c9"}';

test("each entry has its own schema, and a misfit can be skipped", () => {
  const paths = { row: { path: "$.rows[*]", schema: z.object({ id: z.number().transform(String) }) }, next: "$.next" };
  expect(summaryOf(PAGE, { paths })).toStrictEqual([
    { name: "row", path: ["rows", 0], value: { id: "1" } },
    "schema",
    { name: "next", path: ["next"], value: "c9" },
  ]);
});

test("meta and batch go with a schema", () => {
  const paths = { next: { path: "$.next", schema: z.string() } };
  expect(valuesOf(PAGE, { paths, meta: true, batch: true })).toStrictEqual([
    [{ name: "next", path: ["next"], value: "c9", line: 1, offset: 37 }],
  ]);
});

test("changing an item's path does not change the next", async () => {
  const seen = [];
  for await (const { path } of parse([PAGE.slice(0, 18), PAGE.slice(18)], { paths: { row: "$.rows[*]" } })) {
    seen.push(path.splice(0));
  }
  expect(seen).toEqual([
    ["rows", 0],
    ["rows", 1],
  ]);
});

test("fetchStream takes it", async () => {
  const items = await collect(fetchStream("/", { fetch: async () => new Response(PAGE), paths: { next: "$.next" } }));
  expect(items).toEqual([{ name: "next", path: ["next"], value: "c9" }]);
});

test("the last of the most paths allowed is followed", () => {
  const paths = Object.fromEntries(Array.from({ length: 64 }, (_, n) => [`p${n}`, `$.k${n}`]));
  expect(valuesOf('{"k63":1}', { paths })).toEqual([{ name: "p63", path: ["k63"], value: 1 }]);
  expect(() => parse("", { paths: { ...paths, more: "$.more" } })).toThrow(/1 to 64 entries/);
});

test.each([
  [{ paths: { a: "$.a", b: "$['a']" } }, /"a" and "b"/],
  [{ paths: { a: "$.a", b: "$.a.b" } }, /"a" and "b"/],
  [{ paths: { a: "$.*.x", b: "$[0][*].y" } }, /"a" and "b"/],
  [{ paths: { a: "$.0", b: "$[0]" } }, /"a" and "b"/],
  [{ paths: { a: "$.a" }, required: true }, /cannot go with/],
  [{ required: true }, /needs a path/],
  [{ paths: { a: "$.a" }, path: "$.b" }, /cannot go with/],
  [{ paths: { a: "$.a" }, where: {} }, /cannot go with/],
  [{ paths: { a: "$.a" }, pick: [] }, /cannot go with/],
  [{ paths: { a: "$.a" }, schema: z.string() }, /cannot go with/],
  [{ paths: { a: "$.a" }, payload: "text" }, /payload/],
  [{ paths: {} }, /1 to 64/],
  [{ paths: { a: null } }, /at "a"/],
  [{ paths: { a: { where: {} } } }, /at "a"/],
  [{ paths: { a: { path: "$.a", requierd: true } } }, /"requierd" is unknown/],
  [{ paths: { a: "rows" } }, /not rows/],
])("%j is refused", (options, message) => {
  expect(() => parse("", options)).toThrow(TypeError);
  expect(() => parse("", options)).toThrow(message);
});
