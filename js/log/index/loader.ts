// Fetches a range of a remote file in one request, and has the workers index it.
//
// The file is thought of as cells of one size, and blocks are cut where cells meet. So the lines that one reading has
// counted are of use to any other.

import { inherit, isBad, type LastRecords, rowCountOf } from "../../engine/log.js";
import type { Pool } from "../pool.js";
import { CR, LF, readBytes } from "../source/bytes.js";
import { type Excerpt, isInExcerpt } from "../source/excerpt.js";
import type { RemoteFile } from "../source/remote-file.js";
import { SLACK_BYTES } from "./boundaries.js";
import type { Indexed } from "./range.js";
import type { Reading } from "./reading.js";
import { countOf, keepRows, offsetIn, type Part, rowsOf, type Segment } from "./segment.js";

const MAX_CELL_BYTES = 256 * 1024;
const MIN_CELL_BYTES = 1024;
const STEP_CELLS = 4;
/** So many cells fit in `maxBytes` at the least, so that a load leaves most of the loaded rows in place. */
const CELLS_KEPT = 16;
/** The file's last block is fetched again whenever the file grows, so it is cut off at about this size. */
const LAST_BLOCK_BYTES = 8 * 1024;

/** A range of a remote file, with the rows that start in it. The last of them may reach far beyond it. */
export interface Block {
  from: number;
  to: number;
  /** It ended where the file did, when it was loaded. */
  isLast: boolean;
  /** None if no line starts in the range. */
  part?: Part;
  /** Which container wrote each row. They are kept, since the rows may inherit again from rows that are loaded later. */
  writers?: Uint32Array | undefined;
  /** The records that the rows after it inherit from. */
  lastRecords?: LastRecords | undefined;
  /** Its last line is still being written, and is not among the rows. */
  holdsBackLine?: boolean;
}

/** The parts that have rows. */
export function partsOf(blocks: readonly Block[]): Part[] {
  return blocks.flatMap(({ part }) => (part && countOf(part) > 0 ? [part] : []));
}

/** Where the last row starts, or -1 if there is none. */
function lastOffsetIn(blocks: readonly Block[]): number {
  const part = partsOf(blocks).at(-1);
  return part ? offsetIn(part.segment, countOf(part) - 1) : -1;
}

/** Where the first row starts, or Infinity if there is none. */
export function firstOffsetIn(blocks: readonly Block[]): number {
  const [part] = partsOf(blocks);
  return part ? offsetIn(part.segment, 0) : Infinity;
}

/** Hands times and levels on through neighbouring blocks. Each block keeps what it hands on, since any may be the last to stay. */
export function inheritAlong(blocks: readonly Block[], before?: LastRecords): void {
  let lastRecords = before;
  for (const block of blocks) {
    if (block.part) lastRecords = inherit(block.part.segment, block.writers, lastRecords);
    block.lastRecords = lastRecords;
  }
}

const lineEndsOf = ({ part }: Block): number => part?.segment.lineEnds ?? 0;

export class Loader {
  readonly file: RemoteFile;
  readonly cellBytes: number;
  readonly maxBytes: number;
  /** The file is followed or has been seen to grow, so a last line without a line end may be unfinished. */
  isGrowing = false;
  readonly #pool: Pool;
  readonly #reading: Reading;
  /** The line of the first row that starts in each cell, where that is known from bytes that were read anyway. */
  readonly #lines: number[] = [1];

  constructor(file: RemoteFile, pool: Pool, reading: Reading, maxBytes: number) {
    this.file = file;
    this.cellBytes = Math.max(MIN_CELL_BYTES, Math.min(MAX_CELL_BYTES, Math.floor(maxBytes / CELLS_KEPT)));
    this.maxBytes = maxBytes;
    this.#pool = pool;
    this.#reading = reading;
  }

  /** The start of the cell that is `cells` after the one that holds `offset`, or the nearer end of the file. */
  cellStart(offset: number, cells = 0): number {
    return Math.max(0, Math.min(this.file.size, (Math.floor(offset / this.cellBytes) + cells) * this.cellBytes));
  }

  /** `line` is that of the first row that starts at `offset` or after it. */
  noteLine(offset: number, line: number): void {
    if (offset % this.cellBytes === 0) this.#lines[offset / this.cellBytes] = line;
  }

  /** Gives neighbouring blocks their lines, if that of any one is known. Returns whether any gained one. */
  numberLines(blocks: readonly Block[]): boolean {
    let line = this.#firstLineOf(blocks);
    if (line === undefined) return false;
    let hasGained = false;
    for (const block of blocks) {
      if (block.part) {
        hasGained ||= block.part.segment.line !== line;
        block.part.segment.line = line;
        this.noteLine(block.from, line);
      }
      line += lineEndsOf(block);
    }
    return hasGained;
  }

  /** The blocks' lines are not yet numbered, and their rows have inherited nothing. */
  async load(from: number, to: number, signal: AbortSignal, reading: Reading = this.#reading): Promise<Block[]> {
    if (from >= to) return [];
    // The file may be seen to grow meanwhile, and the whole load keeps to the size that it has now.
    const { size } = this.file;
    const nothing = { file: this.file, size, runs: new Float64Array(), bytes: new Uint8Array() };
    await this.#pool.beforeFetch?.();
    const fetched = await excerptOf(nothing, from - SLACK_BYTES, to + SLACK_BYTES, signal);
    const cuts = this.#cutsBetween(from, to, size);
    // A worker is sent a copy of its source, so each task has one of its own.
    const inputs = await Promise.all(
      cuts.slice(1).map(async (end, at) => {
        const start = cuts[at] as number;
        const source = await excerptOf(fetched, start - SLACK_BYTES, end + SLACK_BYTES, signal);
        return { source, from: start, to: end, reading };
      }),
    );
    const outputs: (Indexed | undefined)[] = [];
    await this.#pool.each({ name: "index", inputs, signals: [signal] }, (_, indexed) => void outputs.push(indexed));

    const blocks = inputs.map(async ({ source: near, from, to }, at): Promise<Block> => {
      const block = { from, to, isLast: to === size };
      if (!outputs[at]) return block;
      const { writers, ...indexed } = outputs[at];
      const { start, end } = indexed;
      const source = isInExcerpt(near, start, end) ? near : await excerptOf(fetched, start, end, signal);
      const segment = { ...indexed, source, reading, offset: start, line: Number.NaN };
      const holdsBackLine = this.isGrowing && endsUnfinished(segment, source);
      const shown = holdsBackLine ? keepRows(segment, rowsOf({ segment }).subarray(0, -1)) : segment;
      return { ...block, part: { segment: shown }, writers, holdsBackLine };
    });
    return Promise.all(blocks);
  }

  /** A step back from `end`, or as many as it takes to reach a row, which is more only among very long lines. */
  async loadBefore(end: number, signal: AbortSignal): Promise<Block[]> {
    const blocks: Block[] = [];
    for (let to = end; to > 0 && partsOf(blocks).length === 0; ) {
      const from = this.cellStart(to, -STEP_CELLS);
      blocks.unshift(...(await this.load(from, to, signal)));
      to = from;
    }
    return blocks;
  }

  /** From `from` up to some `cells` after `offset`, and on until a row starts at `offset` or after it. */
  async loadAfter(from: number, offset: number, signal: AbortSignal, cells: number = STEP_CELLS): Promise<Block[]> {
    const blocks = await this.load(from, this.cellStart(offset, cells), signal);
    for (let last = blocks.at(-1); last && !last.isLast && lastOffsetIn(blocks) < offset; last = blocks.at(-1)) {
      blocks.push(...(await this.load(last.to, this.cellStart(last.to, STEP_CELLS), signal)));
    }
    return blocks;
  }

  /** The first row at or after `offset`, or else the file's last, with some of those around it. */
  async loadAround(offset: number, signal: AbortSignal): Promise<Block[]> {
    const from = this.cellStart(offset, -1);
    const blocks = await this.loadAfter(from, offset, signal, 2);
    // The row may be on a long line that starts further back, as one record of a batch is.
    return firstOffsetIn(blocks) <= offset ? blocks : [...(await this.loadBefore(from, signal)), ...blocks];
  }

  #firstLineOf(blocks: readonly Block[]): number | undefined {
    let passed = 0;
    for (const block of blocks) {
      const own = block.part?.segment.line ?? Number.NaN;
      const line = Number.isNaN(own) ? this.#lines[block.from / this.cellBytes] : own;
      if (line !== undefined) return line - passed;
      passed += lineEndsOf(block);
    }
    return undefined;
  }

  #cutsBetween(from: number, to: number, size: number): number[] {
    const cuts = [from];
    for (let at = this.cellStart(from, 1); at < to; at += this.cellBytes) cuts.push(at);
    if (to === size && to - (cuts.at(-1) as number) > 2 * LAST_BLOCK_BYTES) cuts.push(to - LAST_BLOCK_BYTES);
    return [...cuts, to];
  }
}

/** One run of `source`, which is fetched unless `source` holds it. */
async function excerptOf(source: Excerpt, wantedStart: number, end: number, signal: AbortSignal): Promise<Excerpt> {
  const start = Math.max(0, wantedStart);
  const read = await readBytes(source, start, end, signal);
  // A view would keep all of its buffer alive, and a worker would be sent all of it.
  const bytes = read.length < read.buffer.byteLength ? read.slice() : read;
  return { ...source, runs: Float64Array.of(start, start + bytes.length), bytes };
}

/** A writer that puts a line end only between records has finished its last one if that is JSON. */
function endsUnfinished(segment: Segment, { size, bytes }: Excerpt): boolean {
  const lastByte = bytes.at(-1);
  const hasLineEnd = lastByte === LF || (lastByte === CR && segment.reading.framing === "lines");
  return segment.end === size && !hasLineEnd && isBad(segment, rowCountOf(segment) - 1);
}
