import type { Chunk } from "../chunk.js";
import type { Format } from "../engine/index.js";
import type { StreamError } from "../errors.js";

export type { Chunk, Format };

/** A `URL` or a `Request` is fetched, and a string is text. `null`, the body of a response that has none, is empty. */
export type Source =
  | URL
  | Request
  | Response
  | PromiseLike<Response>
  | Blob
  | ReadableStream<Chunk>
  | Iterable<Chunk>
  | AsyncIterable<Chunk>
  | Chunk
  | null;

export interface SchemaIssue {
  readonly message: string;
  readonly path?: ReadonlyArray<PropertyKey | { readonly key: PropertyKey }> | undefined;
}

export type SchemaResult<T> =
  { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly SchemaIssue[] };

/** The part of a Standard Schema (Zod, Valibot, ArkType) that is used. */
export interface Schema<T> {
  readonly "~standard": {
    readonly validate: (value: unknown) => SchemaResult<T> | Promise<SchemaResult<T>>;
  };
}

export type Operand = string | number | bigint | boolean | null;

export interface Operators {
  $eq?: Operand;
  $ne?: Operand;
  $gt?: Operand;
  $gte?: Operand;
  $lt?: Operand;
  $lte?: Operand;
  $in?: readonly Operand[];
  $nin?: readonly Operand[];
  $exists?: boolean;
  $contains?: string;
  $not?: Operators;
}

/** A MongoDB-style filter. Every other key is a dotted field name. */
export interface Where {
  $and?: readonly Where[];
  $or?: readonly Where[];
  $not?: Where;
  [field: string]: Operand | Operators | Where | readonly Where[] | undefined;
}

export interface Progress {
  bytes: number;
  values: number;
  /** Present only where the size of the decoded body is known. */
  total?: number;
}

/** What `meta: true` emits. */
export interface Meta<T> {
  value: T;
  /** From 1. */
  line: number;
  /** In bytes, from 0. */
  offset: number;
  /** SSE: the event's name. */
  event?: string;
  /** SSE: the last event id, or `""`. */
  id?: string;
}

/** How JSON text is read. */
export interface GrammarOptions {
  /** What an integer outside the safe range becomes. Default `"number"`, which rounds it as `JSON.parse` does. */
  bigInts?: "number" | "bigint" | "string" | undefined;
  /** Accept `NaN`, `Infinity`, trailing commas, raw control characters, unknown escapes and text before the value. */
  lenient?: boolean | undefined;
  /** Default 64 MiB. Anything above 256 MiB means 256 MiB. */
  maxRecordBytes?: number | undefined;
  /** Default 1,024. */
  maxDepth?: number | undefined;
}

/** How a source is read. */
export interface SourceOptions {
  /** Aborting throws the signal's reason and cancels the source. */
  signal?: AbortSignal | undefined;
  /** Milliseconds spent waiting on the source with no byte before a `timeout` error. */
  idleTimeout?: number | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Milliseconds of unbroken work, the consumer's included, before timers, input and painting get a turn. Default 10. */
  yieldEvery?: number | undefined;
}

/** An entry of `paths`. */
export interface PathOptions extends Pick<ParseOptions, "required" | "where" | "pick" | "schema"> {
  path: string;
}

export type Paths = Record<string, string | PathOptions>;

export interface ParseOptions<T = unknown> extends GrammarOptions, SourceOptions {
  /** Default `"auto"`, which goes by the Content-Type and then by the first bytes. */
  format?: Format | undefined;
  /** `false` turns off the look at the first bytes, which detects the format and refuses a body of another kind. */
  sniff?: boolean | undefined;
  /** Emit the matches of a JSONPath, such as `$[*]` or `$.rows[*].doc`, instead of whole records. */
  path?: string | undefined;
  /** A document that lacks what comes before the first wildcard of `path` is a `format` error. So is an empty body. */
  required?: boolean | undefined;
  /** Emit `{ name, path, value }` for the matches of several paths, in text order. */
  paths?: Paths | undefined;
  /** Keep only matching values. Applied after `path`. */
  where?: Where | undefined;
  /** Keep only these dotted fields. Applied after `where`. */
  pick?: readonly string[] | undefined;
  /** A synchronous Standard Schema. Applied last. */
  schema?: Schema<T> | undefined;
  /** Emit `{ value, line, offset }`, plus `event` and `id` for SSE. */
  meta?: boolean | undefined;
  /** Emit non-empty arrays of the values at hand. */
  batch?: boolean | undefined;
  /** Give each string text of its own, so that a value that is kept pins nothing else. It costs some speed. */
  copyStrings?: boolean | undefined;
  /** Called for each bad record, which is then skipped. Without it the first bad record ends the stream. */
  onError?: ((error: StreamError) => void) | undefined;
  /** SSE: `"text"` emits each event's data as a string. */
  payload?: "json" | "text" | undefined;
  /** SSE: the names of the events to keep. */
  events?: readonly string[] | undefined;
  /** SSE: the data that ends the stream. Default `"[DONE]"`; `null` for none. */
  endMarker?: string | null | undefined;
  /** SSE: a stream that stops before `endMarker` is a `truncated` error. */
  requireEnd?: boolean | undefined;
}
