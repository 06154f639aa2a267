// What the engine is told, and what it says went wrong. All of it is plain data, checked before it gets here.

import type { Reason } from "../generated/shared.js";

export type Format = "auto" | "ndjson" | "sse" | "json-seq" | "json";

/** How JSON text is read. */
export interface Grammar {
  bigInts: "number" | "bigint" | "string";
  lenient: boolean;
  maxRecordBytes: number;
  maxDepth: number;
}

/** A step of a path: a key, an index, or `null` for any member. */
export type Step = string | number | null;

export type Operand = string | number | bigint | boolean | null;

/** How a field's value stands to an operand. */
export type Order = "less" | "equal" | "greater";

export type Filter =
  | { kind: "all"; filters: Filter[] }
  | { kind: "not"; filter: Filter }
  | { kind: "exists"; field: string }
  | { kind: "contains"; field: string; text: string }
  /** Passes if the field stands in one of the orders to one of the operands. */
  | { kind: "compare"; field: string; orders: readonly Order[]; operands: Operand[] };

/** What to keep of a record. */
export interface Query {
  path?: Step[] | undefined;
  /** The depths of the keys in `path` that select an item of an array too, as `.0` does. */
  indexingNames?: readonly number[] | undefined;
  filter?: Filter | undefined;
  pick?: readonly string[] | undefined;
  /** A document must have what comes before the path's first wildcard. */
  required?: boolean | undefined;
}

export interface NamedQuery extends Query {
  name: string;
}

/** How a stream of records is read. What is left out is off. `src/options.rs` has the same members. */
export interface RecordsPlan extends Grammar, Query {
  format: Format;
  /** In place of the plan's own query. Their paths must not overlap. Each value is then given as a `Match`. */
  namedPaths?: readonly NamedQuery[] | undefined;
  sniff?: boolean;
  /** The body was labelled HTML, so a leading `<` means that it is a page. */
  labelledHtml?: boolean;
  /** Give each value as a `Located`. */
  positions?: boolean;
  /** Give each `Located` the start of its text. */
  quoteValues?: boolean;
  /** The host gives each string text of its own. The core is not told. */
  copyStrings?: boolean;
  /** SSE: read event names, ids and retry times. */
  eventFields?: boolean;
  /** SSE: a field named `error` is the data of an event named `error`. */
  errorField?: boolean;
  textPayload?: boolean;
  requireEnd?: boolean;
  events?: readonly string[] | undefined;
  endMarker?: string | undefined;
}

export interface Position {
  /** From 1. */
  line: number;
  /** In bytes, from 0. */
  offset: number;
}

/** A bad record or a bad stream, as `Report` in `src/fault.rs` describes it. `js/messages.ts` has the words. */
export interface Fault {
  reason: Reason;
  /** Nothing follows. */
  isFatal: boolean;
  /** The byte that the grammar refused, if there is one. */
  found: number | undefined;
  /** Its index in the record. */
  index: number;
  start: Position;
  /** Its place in the stream, if `raw` does not show it. */
  foundAt: Position | undefined;
  /** The start of the record's text. */
  raw: string;
  /** SSE: the name of the event, where names are read and the event is whole. */
  event?: string;
  /** For a missing path: its name if it has one, and the keys that the document has. */
  lack?: { name: string | undefined; keys: string };
}
