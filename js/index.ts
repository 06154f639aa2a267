export { parseColumns } from "./columns/parse-columns.js";
export type { ColumnOptions, Columns, ColumnsOptions, Table } from "./columns/types.js";
export { init } from "./engine/index.js";
export { StreamError, type StreamErrorCode, type StreamErrorData, type StreamErrorDetails } from "./errors.js";
export { fetchStream } from "./fetch/fetch-stream.js";
export type { FetchOptions, ReconnectOptions, RequestSettings, Retry, StreamUrl } from "./fetch/options.js";
export type { PathItem, Picked } from "./options/emitted.js";
export type {
  Chunk,
  Format,
  GrammarOptions,
  Meta,
  Operand,
  Operators,
  ParseOptions,
  PathOptions,
  Paths,
  Progress,
  Schema,
  SchemaIssue,
  Source,
  SourceOptions,
  Where,
} from "./options/types.js";
export { parse } from "./parse.js";
export { JsonParseStream } from "./parse-stream.js";
export { Parser, type ParserOptions } from "./parser.js";
export { type PartialOptions, type PartialState, parsePartial } from "./partial/parse-partial.js";
export { type DeepPartial, PartialParser } from "./partial/parser.js";
export type { OpenPath } from "./partial/tree.js";
export type { ValueIterator } from "./stream/pump.js";
export {
  JsonStringifyStream,
  type OutgoingEvent,
  type OutgoingNote,
  type StringifyOptions,
} from "./stringify-stream.js";
