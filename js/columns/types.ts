import type { ColumnType } from "../engine/index.js";
import type { ParseOptions, Source } from "../options/types.js";
import type { ValueIterator } from "../stream/pump.js";

export interface ColumnOptions {
  type: ColumnType;
  /** A dotted name, as in `where`. Default: the column's name. */
  field?: string | undefined;
  /** It is no error if no record has the field. */
  optional?: boolean | undefined;
}

/** The columns to fill, by name. */
export type Columns = Record<string, ColumnType | ColumnOptions>;

/** The options of `parse` that shape values, of which columns have none. */
export type ValueOption = "paths" | "pick" | "schema" | "meta" | "batch" | "payload";

export interface ColumnsOptions<C extends Columns = Columns> extends Omit<ParseOptions, ValueOption> {
  columns: C;
  /** Each table holds all the rows so far. Its typed arrays share memory with later ones, so do not write to them. */
  accumulate?: boolean | undefined;
}

/** `Float64Array<ArrayBuffer>` and the like, which `Blob` and `fetch` ask for, spelled so that TypeScript 5.6 reads it. */
type Unshared<Typed extends { slice(): unknown }> = ReturnType<Typed["slice"]>;

export interface ColumnOfType {
  float64: Unshared<Float64Array>;
  float32: Unshared<Float32Array>;
  int32: Unshared<Int32Array>;
  int64: Unshared<BigInt64Array>;
  /** Milliseconds since 1970. */
  time: Unshared<Float64Array>;
  boolean: Unshared<Uint8Array>;
  string: (string | null)[];
  /** A code is an index into `values`, or -1 for no value. It means the same in every table of a stream. */
  category: { codes: Unshared<Int32Array>; values: string[] };
}

type TypeOf<Column extends Columns[string]> = Column extends ColumnOptions ? Column["type"] : Column;

/** Some rows, never none, as the columns `C`. */
export interface Table<C extends Columns = Columns> {
  length: number;
  columns: { -readonly [Name in keyof C]: ColumnOfType[TypeOf<C[Name]>] };
  /** For each column with gaps, a bitmap in Arrow's layout: row `i` has a value if `(bitmap[i >> 3] >> (i & 7)) & 1`. */
  valid: { -readonly [Name in keyof C]?: Unshared<Uint8Array> };
}

/** `Extra` has the options that an entry adds. */
export type ParseColumns<Extra = unknown> = <const C extends Columns>(
  source: Source,
  options: ColumnsOptions<C> & Extra,
) => ValueIterator<Table<C>>;
