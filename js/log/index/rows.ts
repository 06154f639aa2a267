// From places in the index to the rows that a user reads or exports.

import {
  describeRows,
  endOf,
  faultOfRow,
  inherits,
  levelOf,
  linesOf,
  MAX_ROW_BYTES,
  type Rows,
  rawOf,
  readValues,
  rowCountOf,
  type SegmentText,
  timeOf,
} from "../../engine/log.js";
import type { StreamError } from "../../errors.js";
import { joinBytes } from "../../join-bytes.js";
import { faultError, recordError } from "../../messages.js";
import { type Read, sliceBytes } from "../source/bytes.js";
import { LEVELS, type Row } from "../types.js";
import { goodRowsOf, isCut, lineIn, offsetIn, type Part, readText, rowsOf, type Segment } from "./segment.js";

type Bytes = Uint8Array<ArrayBuffer>;

function errorOf(segment: Segment, text: SegmentText, row: number, raw: string): StreamError {
  const start = { line: lineIn(segment, row), offset: offsetIn(segment, row) };
  if (isCut(segment, row)) {
    const advice = segment.excess > 1 ? "Export it to see the rest" : "Raise maxBytes to keep the rest for an export";
    const problem = `is over ${MAX_ROW_BYTES} bytes, so only its start is shown and searched. ${advice}`;
    return recordError("limit", problem, start, raw);
  }
  // An item of an array ends before any white space, so the last one may be cut even if some follows it.
  const isLastItem = segment.reading.framing === "array" && row === rowCountOf(segment) - 1;
  const fault = faultOfRow(text, row, isLastItem || segment.start + endOf(segment, row) === segment.end);
  if (!fault) return recordError("syntax", "has changed since it was indexed. Open the log again", start, raw);
  const options = { lenient: segment.reading.lenient };
  return faultError({ ...fault, start, foundAt: undefined }, { takes: ["lenient"], options });
}

/** Reads `rows`, which are some of a part's. */
export async function readRows({ segment, matches }: Part, rows: Rows, read: Read): Promise<Row[]> {
  const text = await readText(segment, rows, read);
  const values = new Map<number, unknown>();
  readValues(text, goodRowsOf(segment, rows), undefined, (value, row) => values.set(row, value));
  const { layout } = segment.reading;
  const descriptions = layout ? describeRows(text, rows) : [];
  const matched = matches && new Set(matches);
  return Array.from(rows, (row, at) => {
    const line = lineIn(segment, row);
    const time = timeOf(segment, row);
    const level = LEVELS[levelOf(segment, row) - 1];
    const raw = rawOf(text, row);
    const result = {
      line: Number.isNaN(line) ? undefined : line,
      offset: offsetIn(segment, row),
      raw,
      ...(!Number.isNaN(time) && { time }),
      ...(level && { level }),
      ...descriptions[at],
      ...(segment.origin !== undefined && { source: segment.origin }),
      ...(matched && !matched.has(row) && { isContext: true }),
      ...(values.has(row) ? { value: values.get(row) } : { error: errorOf(segment, text, row, raw) }),
    } as Row;
    // It is for the viewer alone, so it is not enumerable.
    return layout && inherits(segment, row) ? Object.defineProperty(result, "inherits", { value: true }) : result;
  });
}

/** Rows as lines, and where each row's lines end. */
export interface Copied {
  bytes: Bytes;
  ends: Uint32Array;
}

export async function copyRows({ part }: { part: Part }, read: Read): Promise<Copied> {
  const rows = rowsOf(part);
  return linesOf(await readText(part.segment, rows, read), rows);
}

/** Puts the rest of a row over the size limit, which has its own line end, in place of the one that ends `lines`. */
async function withExcess({ source, end, excess }: Segment, lines: Bytes): Promise<Blob> {
  return new Blob([lines.subarray(0, -1), await sliceBytes(source, end, end + excess)]);
}

export async function blobOfPart(part: Part, { bytes }: Copied): Promise<Blob> {
  return isCut(part.segment, rowsOf(part).at(-1) as number) ? withExcess(part.segment, bytes) : new Blob([bytes]);
}

/** A piece for each row, for a merged log to put in order. */
export async function piecesOfRows({ segment }: Part, rows: Rows, read: Read): Promise<BlobPart[]> {
  const { bytes, ends } = await copyRows({ part: { segment, rows } }, read);
  const pieces: BlobPart[] = Array.from(ends, (end, at) => bytes.subarray(ends[at - 1] ?? 0, end));
  if (isCut(segment, rows.at(-1) as number)) pieces.push(await withExcess(segment, pieces.pop() as Bytes));
  return pieces;
}

/** A Blob is slow to make from thousands of small pieces. */
export function blobOfRows(pieces: BlobPart[]): Blob {
  return new Blob(pieces.every(ArrayBuffer.isView) ? [joinBytes(pieces as Bytes[])] : pieces);
}
