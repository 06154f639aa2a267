import type { StreamError } from "../errors.js";
import type { RequestSettings } from "../fetch/options.js";
import type { Operand, Where } from "../options/types.js";

/** From the mildest to the gravest. */
export const LEVELS = ["trace", "debug", "info", "warn", "error", "fatal"] as const;
export type Level = (typeof LEVELS)[number];

/** An async iterable is, for one, a Node.js stream. */
export type LogSource = Blob | Response | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array> | URL;

/** Dotted fields that come before those that known loggers use. */
export interface Layout {
  time?: string | undefined;
  level?: string | undefined;
  message?: string | undefined;
  /** The level that each of these values stands for, as in `{ 0: "debug", 1: "info" }`. */
  levels?: Readonly<Record<string | number, Level>> | undefined;
  /** For times that name no zone, in the log and in queries: an IANA name such as "Europe/Berlin". Default UTC. */
  timeZone?: string | undefined;
}

/** What a container's runtime wrote around a record, or what a batch says of all its records. */
export interface Wrapper {
  time?: string;
  stream?: string;
  pod?: string;
  container?: string;
  [member: string]: unknown;
}

/** A non-blank line or, under a layout, a record. Integers outside the safe range are BigInts in `value`. */
export type Row = {
  /** From 1. Blank lines count. */
  line: number;
  /** In bytes, from 0. */
  offset: number;
  /** The line's text, without its line end or byte order mark. */
  raw: string;
  /** Under a layout: milliseconds since 1970. */
  time?: number;
  level?: Level;
  /** Of a line of text, what follows its wrapper, its time and its level. */
  message?: string;
  /** The dotted fields of `value` or `attributes` that the three came from. */
  fields?: { time?: string; level?: string; message?: string };
  wrapper?: Wrapper;
  /** Fields that are not members of `value`: those of logfmt, of an access log, and of OTLP's list. */
  attributes?: Record<string, unknown>;
  /** If the log was given an array of sources, the index of the row's own. */
  source?: number;
  /** In a filter with `context`, it is here only because it is near a match. */
  isContext?: true;
  /** @internal It took its level from the record before it, as a line of a stack trace does. */
  inherits?: true;
} & ({ value: unknown; error?: undefined } | { value?: undefined; error: StreamError });

export interface ScanProgress {
  bytes: number;
  total: number;
  /** The rows that can be read so far. */
  count: number;
}

export interface ScanOptions {
  /** Aborting throws the signal's reason. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: ScanProgress) => void) | undefined;
}

export interface LogOptions extends ScanOptions {
  /** How many workers to use at most. Default one for each core; 0 for none. */
  workers?: number | undefined;
  /** Milliseconds of unbroken work on the calling thread before timers, input and painting get a turn. Default 10. */
  yieldEvery?: number | undefined;
  /** Drop the oldest rows to keep about this many bytes. Default no limit. */
  maxBytes?: number | undefined;
  /** Take wrappers off, and tell each row's time, level and message. */
  layout?: "auto" | Layout | undefined;
  /** As in `parse`. */
  lenient?: boolean | undefined;
  /** Starts a module worker on `json-sluice-worker.js`, where the page's policy or its bundler needs that done its own way. */
  createWorker?: (() => Worker) | undefined;
}

export interface RemoteLogOptions extends LogOptions {
  /** A `RequestInit`, or a function that gives a fresh one each time that the file is read. */
  request?: RequestSettings | (() => RequestSettings | PromiseLike<RequestSettings>) | undefined;
  /** Which end of the file to load first. Default "start". */
  from?: "start" | "end" | undefined;
  /** Calls `follow()` once the log is open. A failure then shows in `notes`. */
  follow?: boolean | undefined;
  /** About how many bytes of rows to keep in memory. Default 64 MiB. */
  maxBytes?: number | undefined;
}

export interface MoveOptions {
  /** Aborting throws the signal's reason, and leaves the loaded rows as they were. */
  signal?: AbortSignal | undefined;
}

export interface FollowOptions {
  /** The milliseconds between polls. Default 1,000. */
  interval?: number | undefined;
  /** Aborting stops following. */
  signal?: AbortSignal | undefined;
}

/** How many rows a load added at one end, and how many `maxBytes` then dropped at the other. */
export interface Move {
  added: number;
  dropped: number;
}

export interface TimeRange {
  /** A dotted field, read as `toTime` reads it. Under a layout, the default is the row's time. */
  field?: string | undefined;
  /** Milliseconds since 1970, inclusive. */
  from?: number | undefined;
  /** Exclusive. */
  to?: number | undefined;
}

/** A row must pass every test that is given. Text is searched with its JSON escapes decoded. */
export interface Query {
  /** In the query language, such as `level:error (status>=500 OR "timed out")`. */
  query?: string | undefined;
  /** As in `parse`. A bad row never passes. */
  where?: Where | undefined;
  /** Text that the row holds, in either letter case. With a list, all of it. */
  text?: string | readonly string[] | undefined;
  /** Text that the row does not hold, in either letter case. With a list, none of it. */
  without?: string | readonly string[] | undefined;
  regex?: RegExp | readonly RegExp[] | undefined;
  time?: TimeRange | undefined;
  /** `true` keeps only the rows that are not JSON, and `false` only the others. */
  bad?: boolean | undefined;
  /** Also gives this many of the log's rows before and after each match. Summaries leave them out. */
  context?: number | undefined;
}

export interface HistogramFields {
  /** The dotted field with each row's time. Under a layout, the default is the row's time. */
  time?: string | undefined;
  /** The dotted field that sorts rows into `groups`. Under a layout, the default is a group for each of `LEVELS`. */
  by?: string | undefined;
  /** The values of `by` that make up each group. One more group, the last, counts every other row. */
  groups?: readonly (readonly Operand[])[] | undefined;
}

export interface HistogramOptions extends HistogramFields {
  signal?: AbortSignal | undefined;
  /** Called with the rows counted so far. */
  onProgress?: ((histogram: Histogram) => void) | undefined;
}

export interface Histogram {
  /** Where the first bucket starts, and each bucket's width, in milliseconds. */
  start: number;
  width: number;
  /** At most 120, each with a count for each group. */
  buckets: number[][];
  /** For each group, rows without a time included. */
  totals: number[];
}

export interface CountByOptions extends ScanOptions {
  /** How many values or patterns to give at most. Default 10. */
  limit?: number | undefined;
}

export interface ValueCounts {
  /** The commonest first. */
  values: { value: unknown; count: number }[];
  /** The rows that have any other value. */
  other: number;
  /** The rows that lack the field. */
  missing: number;
  /** There were too many distinct values to keep. Counts may then be too low, and `other` as much too high. */
  approximate?: true;
}

/** Messages that are the same but for their variable parts. */
export interface Pattern {
  /** With `*` for each of those parts. */
  pattern: string;
  count: number;
  /** The gravest level of its rows, and their first and last time, where any has one. */
  level?: Level;
  first?: number;
  last?: number;
  /** The term of a `query` that keeps just those rows. */
  query: string;
}

export interface StatsOptions extends ScanOptions {
  /** From 0 to 100. */
  percentiles?: readonly number[] | undefined;
  /** The dotted field whose values are the groups. */
  by?: string | undefined;
}

export interface Stats {
  /** The value of `by`. It is absent for the rows that lack that field. */
  group?: unknown;
  /** It stands for all the groups that were met after the first 10,000. */
  other?: true;
  /** The rows that have a number. */
  count: number;
  /** The rows whose value is no number. `stats` always gives it. */
  skipped?: number;
  min: number;
  max: number;
  mean: number;
  /** In the order asked for. Each is a number that some row has, within 0.4% of the one of the nearest rank. */
  percentiles: number[];
}
