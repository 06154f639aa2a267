// What a contender is asked to do with one file.

import type { Where } from "json-sluice";
import type { Column } from "../suites/choose.js";
import type { Dictionary, Table } from "./contenders/tables.js";

export interface Task {
  /** The address of the body. The demo, which may have no server, gives a Blob. */
  source: URL | Blob;
  /** Of the rows that reach the application, it keeps one in this many. */
  keepOneIn: number;
  /** The URL of a module that exports this task, for a worker to import. */
  module: string;
  /** A filter that keeps about 1% of the records, and the same as a function. */
  where: Where;
  passes(record: unknown): boolean;
  columns: Record<string, { field: string; type: Column["type"] }>;
  /** A record's value for each column. */
  pick(record: unknown): Record<string, unknown>;
  /** Writes those values into row `at` of some columns. */
  fill(record: unknown, columns: Table["columns"], at: number, dictionaries: Record<string, Dictionary>): void;
}

/** The rows, or else columns, which `picked` reads back in the form of `Task.pick` once the clock has stopped. */
export type Kept = unknown[] | { length: number; picked(): unknown[] };

/** Fetches the task's body, and gives all that the application keeps. */
export type Contender = (task: Task) => Promise<Kept>;
