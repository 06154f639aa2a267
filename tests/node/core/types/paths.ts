// Never run: schema.test.js has tsc check it. A type argument beside `paths`, and what each reader's signature allows.

import {
  type FetchOptions,
  fetchStream,
  JsonParseStream,
  type Meta,
  type ParseOptions,
  Parser,
  type ParserOptions,
  type PathItem,
  type Paths,
  parse,
  type Source,
  type ValueIterator,
} from "json-sluice";
import { expectTypeOf } from "vitest";

interface Row {
  id: number;
}
type Values = { total: number; row: Row };
type Path = (string | number)[];
declare const body: ReadableStream<Uint8Array<ArrayBuffer>>;
declare const flag: boolean;
const paths = { total: "$.total", row: { path: "$.rows[*]", required: true } };

// An item is no row.
// @ts-expect-error
parse<Row>(body, { paths: { row: "$.rows[*]" } });
// @ts-expect-error
parse<Row>(body, { paths });
// @ts-expect-error
parse<Row>(body, { paths, batch: true });
// @ts-expect-error
parse<Row>(body, { paths, batch: flag });
// @ts-expect-error
parse<Partial<Row>>(body, { paths });
// @ts-expect-error
parse<{ id: number; name: string; value: number }>(body, { paths });
// @ts-expect-error
parse<{ name: string; path: string }>(body, { paths });
// @ts-expect-error
parse<Row | { name: string }>(body, { paths });
// @ts-expect-error
parse<number>(body, { paths });
// @ts-expect-error
fetchStream<Row>("/", { paths });
// @ts-expect-error
new JsonParseStream<Row>({ paths });
// @ts-expect-error
new Parser<Row>(() => {}, { paths });
// @ts-expect-error
new Parser((row: Row) => row.id, { paths });
// @ts-expect-error
parse<Values>(body, { paths: { row: "$.rows[*]" } });
// @ts-expect-error
parse<{ row: Row }>(body, { paths: { row: "$.rows[*]", total: "$.total" } });

// Items are typed by name.
for await (const item of parse<Values>(body, { paths })) {
  if (item.name === "row") expectTypeOf(item.value).toEqualTypeOf<Row>();
  else expectTypeOf(item.value).toEqualTypeOf<number>();
}
for await (const item of parse<{ tag: string }>(body, { paths: { tag: "$.tags[*]" }, meta: true })) {
  expectTypeOf([item.name, item.value, item.line] as const).toEqualTypeOf<readonly ["tag", string, number]>();
}
for await (const items of fetchStream<{ file: { path: string; size: number } }>("/", {
  paths: { file: "$[*]" },
  batch: true,
})) {
  expectTypeOf(items.map((item) => item.value.size)).toEqualTypeOf<number[]>();
}
for await (const items of body.pipeThrough(new JsonParseStream<Values>({ paths, meta: true, batch: true }))) {
  for (const item of items) if (item.name === "row") expectTypeOf(item.value.id + item.line).toEqualTypeOf<number>();
}
new Parser<Values>((item) => expectTypeOf(item.name).toEqualTypeOf<"total" | "row">(), { paths });
for await (const item of parse<{ next: string; file: { path: string } }>(body, {
  paths: { next: "$.next", file: { path: "$.files[*]", required: true } },
})) {
  expectTypeOf(item.value).toEqualTypeOf<string | { path: string }>();
}

// The type of the entries says nothing of the values, though it reads as "each is a string".
const plain = { total: "$.total", row: "$.rows[*]" };
const spelled = { total: "$.total", row: { path: "$.rows[*]" } } as const;
for await (const item of parse<typeof plain>(body, { paths: plain })) expectTypeOf(item.value).toBeUnknown();
for await (const item of parse<typeof spelled>(body, { paths: spelled })) expectTypeOf(item.value).toBeUnknown();

// A type argument that truly describes the items stands.
type Item = { name: "total"; value: number } | { name: "row"; path: Path; value: Row };
expectTypeOf(parse<Item>(body, { paths })).toEqualTypeOf<ValueIterator<Item>>();
expectTypeOf(parse<Item>(body, { paths, batch: true })).toEqualTypeOf<ValueIterator<Item[]>>();
expectTypeOf(parse<{ value: Row }>(body, { paths })).toEqualTypeOf<ValueIterator<{ value: Row }>>();
expectTypeOf(parse<unknown>(body, { paths })).toEqualTypeOf<ValueIterator<unknown>>();
expectTypeOf(parse<Row>(body, { paths, meta: true })).toEqualTypeOf<ValueIterator<Meta<Row>>>();
expectTypeOf(new JsonParseStream<Item>({ paths })).toEqualTypeOf<JsonParseStream<Item>>();
parse<PathItem<typeof paths>>(body, { paths });
parse<{ name: string; value: Row; line?: number }>(body, { paths });
parse<Record<string, unknown>>(body, { paths });
parse<object>(body, { paths });
// biome-ignore lint/suspicious/noExplicitAny: users do write it.
parse<any>(body, { paths });
new Parser((item: Item) => item.name, { paths });
expectTypeOf(parse<typeof paths>(body, { paths })).toEqualTypeOf<ValueIterator<PathItem<typeof paths>>>();
expectTypeOf(parse<Paths>(body, { paths })).toEqualTypeOf<ValueIterator<PathItem<Paths>>>();

// Options that are passed along may have `paths` in their type.
export function passAlong<T>(source: Source, options: ParseOptions<T>, own: ParserOptions<T>, more: FetchOptions<T>) {
  expectTypeOf(parse(source, options)).toEqualTypeOf<ValueIterator<T | Meta<T> | T[] | Meta<T>[]>>();
  const plain: ValueIterator<T> = parse<T>(source, { ...options, meta: false, batch: false });
  const batches: ValueIterator<T[]> = fetchStream<T>("/", { ...more, meta: false, batch: true });
  return [plain, batches, new JsonParseStream<T>(options), new Parser<T>(() => {}, own)];
}
export const withPaths = <const P extends Paths>(given: P): ValueIterator<PathItem<P>> => parse(body, { paths: given });
declare const rowOptions: ParseOptions<Row>;
parse<Row>(body, rowOptions);

// Each reader keeps what is its own.
fetchStream<Row>((last) => `/?after=${last?.id}`, { batch: true, reconnect: true });
fetchStream((last: Row | undefined) => `/?after=${last?.id}`) satisfies ValueIterator<Row>;
new Parser((rows: Row[]) => rows.length, { batch: true });
// @ts-expect-error
parse(body, { reconnect: true });
// @ts-expect-error
new Parser(() => {}, { idleTimeout: 1 });
parse(new URL("https://example.com"), { copyStrings: true });
parse(new Request("https://example.com"));
export const inferredFromUse: ValueIterator<Row> = parse(body);
export const parameters: Parameters<typeof parse> = [body, { batch: flag, paths }];

export class Counting extends Parser {
  constructor() {
    super((value) => value, { lenient: true });
  }
}
declare const something: unknown;
if (something instanceof Parser) something.end();
if (something instanceof JsonParseStream) something.readable.getReader();
