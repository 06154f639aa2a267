// What a log and all of its matches have in common.

import { PartList } from "./index/part-list.js";
import type { Reading } from "./index/reading.js";
import type { Pool } from "./pool.js";

export interface Shared {
  pool: Pool;
  reading: Reading;
  /** The log's own rows. */
  all: PartList;
  /** The file name of each source, by a segment's `origin`. */
  names: string[];
  /** Sentences on the sources themselves, such as one that has failed. */
  sourceNotes: Set<string>;
  /** Aborted when the log is closed. */
  closed: AbortSignal;
  close(): void;
}

export function createShared(pool: Pool, reading: Reading): Shared {
  const closer = new AbortController();
  const close = (): void => {
    closer.abort(new DOMException("The log has been closed.", "AbortError"));
    pool.close();
  };
  return { pool, reading, all: new PartList(), names: ["log"], sourceNotes: new Set(), closed: closer.signal, close };
}

/** Several sources are merged by time, if their rows have times. */
export const isByTime = ({ names, reading }: Shared): boolean => names.length > 1 && reading.layout !== undefined;

/** Services' logs are often all called "app.log", so a name that repeats gets its number. */
export const distinctNames = (names: readonly string[]): string[] =>
  names.map((name, index) => (names.indexOf(name) === names.lastIndexOf(name) ? name : `${index + 1}: ${name}`));
