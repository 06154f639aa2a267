// The five ways to read the rows, each as an application would write it.

import { type Progress, parse, type Where } from "json-sluice";
import { parseColumns, parse as parseInWorker } from "json-sluice/worker";
import type { Export, Reading } from "../api/table.js";
import type { Store } from "./store.js";

/** Each has the same test twice: for json-sluice, and for the ways that build every row first. */
export const FILTERS = {
  all: { name: "Every row", where: undefined, test: undefined },
  gate: { name: "Gate is Old Lock", where: { gate: "Old Lock" }, test: ({ gate }) => gate === "Old Lock" },
  flood: { name: "Flow is 90 or more", where: { flow: { $gte: 90 } }, test: ({ flow }) => flow >= 90 },
} satisfies Record<string, Filter>;

export interface Filter {
  name: string;
  where: Where | undefined;
  test: ((row: Reading) => boolean) | undefined;
}

interface Job {
  source: URL | Blob;
  filter: Filter;
  signal: AbortSignal;
  store: Store;
  onProgress(progress: Pick<Progress, "bytes">): void;
}

interface Method {
  name: string;
  code: string;
  format: Export["format"];
  read(job: Job): Promise<void>;
}

const COLUMNS = { time: "float64", gate: "category", flow: "float64", level: "float64" } as const;

async function respond({ source, signal }: Job): Promise<Response> {
  const response = source instanceof Blob ? new Response(source) : await fetch(source, { signal });
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response;
}

function addMatches({ filter: { test }, store, signal }: Job, rows: Reading[]): void {
  signal.throwIfAborted();
  store.addRows(test ? rows.filter(test) : rows);
}

async function readByHand(job: Job): Promise<void> {
  const reader = ((await respond(job)).body as ReadableStream<Uint8Array>).getReader();
  const decoder = new TextDecoder();
  let rest = "";
  let bytes = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + decoder.decode(read.value, { stream: true })).split("\n");
    rest = lines.pop() as string;
    addMatches(
      job,
      lines.map((line) => JSON.parse(line)),
    );
    bytes += read.value.length;
    job.onProgress({ bytes });
  }
  if (rest) addMatches(job, [JSON.parse(rest)]);
}

const optionsOf = ({ filter: { where }, signal, onProgress }: Job) => ({ where, signal, onProgress });

/** Work on the page's thread must not be timed as the worker's. */
function onFallback(reason: Error): never {
  throw reason;
}

export const METHODS = {
  json: {
    name: "response.json()",
    code: "const rows = await (await fetch(url)).json();",
    format: "json",
    read: async (job) => addMatches(job, await (await respond(job)).json()),
  },
  loop: {
    name: "The loop",
    code: 'for (const line of text.split("\\n")) rows.push(JSON.parse(line)); // for each chunk',
    format: "ndjson",
    read: readByHand,
  },
  parse: {
    name: "parse",
    code: "for await (const rows of parse(url, { batch: true, where })) add(rows);",
    format: "ndjson",
    async read(job) {
      for await (const rows of parse<Reading>(job.source, { ...optionsOf(job), batch: true })) job.store.addRows(rows);
    },
  },
  worker: {
    name: "The worker",
    code: 'for await (const rows of parse(url, { batch: true, where })) add(rows); // from "json-sluice/worker"',
    format: "ndjson",
    async read(job) {
      const batches = parseInWorker<Reading>(job.source, { ...optionsOf(job), batch: true, onFallback });
      for await (const rows of batches) job.store.addRows(rows);
    },
  },
  columns: {
    name: "Columns",
    code: 'for await (const table of parseColumns(url, { columns, where, accumulate: true })) draw(table); // from "json-sluice/worker"',
    format: "ndjson",
    async read(job) {
      const tables = parseColumns(job.source, { ...optionsOf(job), columns: COLUMNS, accumulate: true, onFallback });
      for await (const { length, columns } of tables) job.store.setColumns(length, columns);
    },
  },
} satisfies Record<string, Method>;

export type MethodId = keyof typeof METHODS;
