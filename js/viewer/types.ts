import type { Layout, Level, Row } from "../log/index.js";

/** A string is an address, read against the page's own. */
export type PlainSource = Blob | Response | ReadableStream<Uint8Array> | URL | string;

/** A function is called each time that the log is opened, so it can give a new stream or a newly signed address. */
export type ViewerSource = PlainSource | ((signal: AbortSignal) => PlainSource | Promise<PlainSource>);

/** Milliseconds since 1970. `to` is exclusive. */
export interface Range {
  from: number;
  to: number;
}

/** "other" stands for the rows with no level, and "bad" for the lines that are not JSON. */
export type Chip = Level | "other" | "bad";

/** Which rows the list shows. */
export interface Filter {
  query: string;
  range?: Range | undefined;
  chips: readonly Chip[];
  /** The name of the one source whose rows are kept. */
  file?: string | undefined;
  /** The `query` of the chosen pattern. */
  pattern?: string | undefined;
  /** How many rows are shown before and after each match. */
  context?: number | undefined;
}

/** Names a row: the byte at which it starts, and the index of its source if there are several. */
export interface RowKey {
  offset: number;
  source?: number | undefined;
}

/** What the user is looking at, as plain data to store and to give to `open`. */
export interface ViewState extends Filter {
  /** Absent in version 1, which has no `file`, `pattern`, `context` or `layout.levels`. */
  version?: number | undefined;
  /** Dotted fields. */
  columns: readonly string[];
  row?: RowKey | undefined;
  /** What overrides the layout that is found. */
  layout: Layout;
}

export interface OpenOptions {
  /** The title. Default the names of the files or addresses. */
  name?: string | undefined;
  /** Keep reading: a stream, Server-Sent Events, or a remote file that grows. A WebSocket is always live. */
  live?: boolean | undefined;
  /** Where a remote file opens. Default "end". */
  from?: "start" | "end" | undefined;
  /** As in `fetchStream`: headers, credentials and the like. */
  request?: Omit<RequestInit, "signal"> | (() => RequestInit | Promise<RequestInit>) | undefined;
  /** How much is kept of a live stream (default 100 MB), or of a remote file and its matches (as in `openLog`). */
  maxBytes?: number | undefined;
  /** As in `openLog`. */
  workers?: number | undefined;
  /** As in `openLog`. */
  createWorker?: (() => Worker) | undefined;
  view?: Partial<ViewState> | undefined;
}

/** One value of a row: in a column, beside the message or in the details. */
export interface Cell {
  row: Row;
  /** Dotted, as in a query. */
  field: string;
  value: unknown;
}

/** Gives a link, a node or text to show in place of the value, or nothing to leave it as it is. */
export type CellRenderer = (
  cell: Cell,
) => { href: string | URL; text?: string | undefined } | Node | string | null | undefined;

export interface ViewerEventMap {
  querychange: CustomEvent<{ query: string }>;
  /** `row` is `undefined` when the details are closed. */
  rowselect: CustomEvent<{ row: Row | undefined }>;
  viewchange: CustomEvent<{ view: ViewState }>;
  /** The user has dropped or chosen files. */
  filesopen: CustomEvent<{ files: File[] }>;
  /** The source failed. The viewer shows the message itself. */
  logerror: CustomEvent<{ error: unknown }>;
}
