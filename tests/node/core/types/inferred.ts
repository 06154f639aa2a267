// Never run: schema.test.js has tsc check it.

import {
  type DeepPartial,
  fetchStream,
  JsonParseStream,
  type Meta,
  Parser,
  parse,
  type ValueIterator,
} from "json-sluice";
import * as v from "valibot";
import { expectTypeOf } from "vitest";
import { z } from "zod";

type Row = { id: string };
const zod = z.object({ id: z.number().transform(String) });
const valibot = v.object({ id: v.pipe(v.number(), v.transform(String)) });
declare const body: ReadableStream<Uint8Array<ArrayBuffer>>;

expectTypeOf(parse(fetch("/"))).toEqualTypeOf<ValueIterator<unknown>>();
expectTypeOf(parse<Row>(body, { batch: true })).toEqualTypeOf<ValueIterator<Row[]>>();
expectTypeOf(parse(body, { payload: "text" })).toEqualTypeOf<ValueIterator<string>>();
expectTypeOf(parse(body, { schema: zod })).toEqualTypeOf<ValueIterator<Row>>();
expectTypeOf(parse(body, { schema: valibot })).toEqualTypeOf<ValueIterator<Row>>();
expectTypeOf(parse(body, { schema: zod, meta: true })).toEqualTypeOf<ValueIterator<Meta<Row>>>();
expectTypeOf(parse(body, { schema: valibot, meta: true, batch: true })).toEqualTypeOf<ValueIterator<Meta<Row>[]>>();

expectTypeOf(body.pipeThrough(new JsonParseStream({ schema: zod }))).toEqualTypeOf<ReadableStream<Row>>();
expectTypeOf(body.pipeThrough(new JsonParseStream<Row>({ batch: true }))).toEqualTypeOf<ReadableStream<Row[]>>();
expectTypeOf(body.pipeThrough(new TextDecoderStream()).pipeThrough(new JsonParseStream<Row>())).toEqualTypeOf<
  ReadableStream<Row>
>();

new Parser((row) => expectTypeOf(row).toEqualTypeOf<Row>(), { schema: zod });
new Parser((rows) => expectTypeOf(rows).toEqualTypeOf<Row[]>(), { schema: valibot, batch: true });

parse(body, { where: { level: "error", "http.status": { $gte: 500 }, $or: [{ id: 1n }] } });
// @ts-expect-error There is no such format.
parse(body, { format: "csv" });
// @ts-expect-error There is no such option.
parse(body, { fromat: "sse" });

declare const response: Response;
expectTypeOf(parse<Row>(response.body)).toEqualTypeOf<ValueIterator<Row>>();

expectTypeOf(parse(body, { payload: "text", format: "ndjson" })).toEqualTypeOf<ValueIterator<unknown>>();
expectTypeOf(parse(body, { payload: "text", meta: true, batch: true })).toEqualTypeOf<ValueIterator<Meta<string>[]>>();
expectTypeOf(fetchStream("/", { payload: "text", format: "json" })).toEqualTypeOf<ValueIterator<unknown>>();
expectTypeOf(new JsonParseStream({ payload: "text" }).readable).toEqualTypeOf<ReadableStream<string>>();

type Request = { id: string; at: number; http: { status: number; url: string } };
expectTypeOf(parse(body, { pick: ["id", "http.status"] })).toEqualTypeOf<
  ValueIterator<{ id?: unknown; http?: { status?: unknown } }>
>();
expectTypeOf(parse<Request, "id" | "http.status">(body, { pick: ["id", "http.status"] })).toEqualTypeOf<
  ValueIterator<{ id: string; http: { status: number } }>
>();
expectTypeOf(parse<Row>(body, { pick: ["id"] })).toEqualTypeOf<ValueIterator<Row>>();
expectTypeOf(parse<Row>(body, { pick: ["id"], batch: true })).toEqualTypeOf<ValueIterator<Row[]>>();
expectTypeOf(parse(body, { pick: ["a"], schema: zod })).toEqualTypeOf<ValueIterator<Row>>();

for await (const item of parse(body, { paths: { next: "$.next", row: { path: "$.rows[*]", schema: zod } } })) {
  expectTypeOf(item.path).toEqualTypeOf<(string | number)[]>();
  if (item.name === "row") expectTypeOf(item.value).toEqualTypeOf<Row>();
  else expectTypeOf(item.value).toEqualTypeOf<unknown>();
}
for await (const items of fetchStream("/", { paths: { row: "$[*]" }, meta: true, batch: true })) {
  expectTypeOf(items.map(({ name, line }) => ({ name, line }))).toEqualTypeOf<{ name: "row"; line: number }[]>();
}
new Parser((item) => expectTypeOf(item.value).toEqualTypeOf<Row>(), { paths: { row: { path: "$", schema: valibot } } });

declare const shape: DeepPartial<{ kind: "circle"; radius: number } | { kind: "square"; side: number }>;
if (shape.kind === "circle") expectTypeOf(shape.radius).toEqualTypeOf<number | undefined>();

expectTypeOf(parse<{ at: number[] }, "at.1">(body, { pick: ["at.1"] })).toEqualTypeOf<
  ValueIterator<{ at: { "1"?: number } }>
>();
