// Never run: schema.test.js has tsc check it. The type of a table follows from the `columns` option.

import { type Columns, type ColumnsOptions, parseColumns, type Table, type ValueIterator } from "json-sluice";
import { expectTypeOf } from "vitest";

const columns = { delay: "float64", origin: "category", at: { field: "properties.time", type: "time" } } as const;
expectTypeOf(parseColumns("", { columns })).toEqualTypeOf<ValueIterator<Table<typeof columns>>>();

for await (const table of parseColumns("", {
  columns: { a: "float32", b: "int32", c: { type: "int64", optional: true }, d: "boolean", e: "string", ...columns },
})) {
  expectTypeOf(table.columns).toEqualTypeOf<{
    a: Float32Array<ArrayBuffer>;
    b: Int32Array<ArrayBuffer>;
    c: BigInt64Array<ArrayBuffer>;
    d: Uint8Array<ArrayBuffer>;
    e: (string | null)[];
    delay: Float64Array<ArrayBuffer>;
    origin: { codes: Int32Array<ArrayBuffer>; values: string[] };
    at: Float64Array<ArrayBuffer>;
  }>();
  expectTypeOf(table.valid.a).toEqualTypeOf<Uint8Array<ArrayBuffer> | undefined>();
  // @ts-expect-error
  table.columns.other;
}

declare const chosenAtRunTime: ColumnsOptions<Columns>;
expectTypeOf(parseColumns("", chosenAtRunTime)).toEqualTypeOf<ValueIterator<Table>>();

// @ts-expect-error
parseColumns("", { columns: { a: "number" } });
// @ts-expect-error
parseColumns("", { columns, batch: true });
// @ts-expect-error
parseColumns("", {});
