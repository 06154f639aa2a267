// The bytes of a remote file that are worth keeping: the rows that are loaded, or those that matched a filter.

import type { RemoteFile } from "./remote-file.js";

/** Runs of a remote file's bytes that are kept in memory, at the offsets that they have in the file. */
export interface Excerpt {
  /** The size of the file. */
  size: number;
  /** The start and the end of each run, in rising order. The gaps between runs read as line feeds. */
  runs: Float64Array;
  /** The runs, one after another. */
  bytes: Uint8Array<ArrayBuffer>;
  /** Where a read goes that reaches outside the runs. */
  file: RemoteFile;
}

const LINE_FEED = 0x0a;
/** A gap as short as this takes less room than another run would. */
const MAX_KEPT_GAP_BYTES = 16;

export function isInExcerpt({ runs }: Excerpt, start: number, end: number): boolean {
  return start >= (runs[0] as number) && end <= (runs.at(-1) as number);
}

/** The result may be a view of the excerpt, and must not be changed. */
export function readExcerpt({ runs, bytes }: Excerpt, start: number, end: number): Uint8Array<ArrayBuffer> {
  if (runs.length === 2) return bytes.subarray(start - (runs[0] as number), end - (runs[0] as number));
  const result = new Uint8Array(end - start).fill(LINE_FEED);
  let position = 0;
  for (let at = 0; at < runs.length; at += 2) {
    const runStart = runs[at] as number;
    const runEnd = runs[at + 1] as number;
    if (runStart >= end) break;
    const from = Math.max(runStart, start);
    const to = Math.min(runEnd, end);
    if (from < to) result.set(bytes.subarray(position + from - runStart, position + to - runStart), from - start);
    position += runEnd - runStart;
  }
  return result;
}

/** Only the `wanted` ranges, which are in the order of their starts and may overlap. */
export function narrowExcerpt(excerpt: Excerpt, wanted: Iterable<[start: number, end: number]>): Excerpt {
  const runs: [number, number][] = [];
  for (const [start, end] of wanted) {
    const last = runs.at(-1);
    if (last && start - last[1] <= MAX_KEPT_GAP_BYTES) last[1] = Math.max(last[1], end);
    else runs.push([start, end]);
  }
  const bytes = new Uint8Array(runs.reduce((sum, [start, end]) => sum + end - start, 0));
  let position = 0;
  for (const [start, end] of runs) {
    bytes.set(readExcerpt(excerpt, start, end), position);
    position += end - start;
  }
  return { ...excerpt, runs: Float64Array.from(runs.flat()), bytes };
}
