// Turns the bytes of one source, cut anywhere, into segments.

import {
  indexItems,
  inherit,
  joinIndexes,
  type LastRecords,
  MAX_PIECE_BYTES,
  MAX_ROW_BYTES,
} from "../../engine/log.js";
import { StreamError } from "../../errors.js";
import { Pacer } from "../../stream/pacer.js";
import type { Pool } from "../pool.js";
import {
  CR,
  inMemoryIfSmall,
  isBlob,
  joinPieces,
  LF,
  lengthOf,
  MEMORY_BYTES,
  openStretch,
  type Piece,
  readBytes,
} from "../source/bytes.js";
import { Boundaries, SLACK_BYTES } from "./boundaries.js";
import { type Indexed, type IndexTask, indexBytes, indexedOf } from "./range.js";
import { checkStart, framingOf, HEAD_BYTES, type Reading } from "./reading.js";
import { type Segment, sizeOf } from "./segment.js";

const SEGMENT_BYTES = 2 ** 20;
/** With `maxBytes`, rows are dropped a segment at a time, in steps of about this share of it. */
const DROP_STEPS = 8;
/** Up to this size, held bytes are looked at again whenever more come. */
const EAGER_BYTES = 4096;
const ARRAY_ADVICE = "Save the array with an item on each line, as jq -c '.[]' does";

export interface IntakeSettings {
  pool: Pool;
  reading: Reading;
  signal: AbortSignal;
  maxBytes: number | undefined;
  origin: number | undefined;
  /** `replaced` is the last segment, if the new one is that with more rows. */
  onSegment(segment: Segment, replaced: Segment | undefined): void;
  /** The source has been indexed up to `offset`. */
  onProgress(offset: number): void;
}

export class Intake {
  readonly #settings: IntakeSettings;
  readonly #segmentBytes: number;
  /** The first segment is small, so that its rows come at once. Smaller ones grow, so that a trickle makes few. */
  readonly #smallBytes: number;
  #reading: Reading | undefined;
  /** The start of a row that has not ended, or of a source whose framing is not yet known. */
  #held: Piece[] = [];
  #heldBytes = 0;
  /** How much must be held before an array is looked at again, so that a long item is not walked once for each chunk. */
  #wantedBytes = 0;
  /** How many of the held bytes are known to hold no start of a row. */
  #searchedBytes = 0;
  /** The last line ended with a CR, so an LF now belongs to it. */
  #isAfterCr = false;
  #isInsideArray = false;
  /** How much has been thrown away of a held line that is too long to keep. */
  #skippedBytes = 0;
  #lastRecords: LastRecords | undefined;
  #lastTime = -Infinity;
  /** The last segment, if it is in memory, and the buffer that it can grow in. */
  #growing: { segment: Segment; buffer: Uint8Array } | undefined;
  /** Where the next segment starts. */
  #offset = 0;
  #line = 1;

  constructor(settings: IntakeSettings) {
    this.#settings = settings;
    this.#segmentBytes = Math.ceil(Math.min(SEGMENT_BYTES, (settings.maxBytes ?? Infinity) / DROP_STEPS));
    this.#smallBytes = Math.min(MEMORY_BYTES, this.#segmentBytes);
  }

  /** One call must end before the next begins. */
  async add(given: Piece, isLast: boolean): Promise<void> {
    this.#settings.signal.throwIfAborted();
    const piece = await inMemoryIfSmall(given);
    if (lengthOf(piece) > 0) this.#held.push(piece);
    this.#heldBytes += lengthOf(piece);
    if (isLast || (await this.#mayEndRow(piece))) {
      const source = joinPieces(this.#held);
      const used = await this.#index(source, isLast);
      await this.#hold(source, used);
    }
    if (this.#heldBytes > MAX_ROW_BYTES) await this.#limitHeld();
  }

  /** The bytes that have come since the last segment. */
  get held(): readonly Piece[] {
    return this.#held;
  }

  /** Starts in the middle of a source, where an earlier reading had this segment. */
  startAt({ offset, line, reading: { framing } }: Segment): void {
    if (offset === 0) return;
    this.#offset = offset;
    this.#line = line;
    this.#reading = { ...this.#settings.reading, framing };
    this.#isInsideArray = framing === "array";
  }

  /** With `maxBytes`, no more of a line is held than shows it to be over the size limit. */
  async #limitHeld(): Promise<void> {
    if (this.#reading?.framing === "array") throw this.#tooLong(ARRAY_ADVICE);
    const length = MAX_ROW_BYTES + SLACK_BYTES;
    if (this.#heldBytes <= (this.#settings.maxBytes ?? Infinity)) return;
    const line = joinPieces(this.#held);
    // A device or a file that was only allocated gives zeros without end, and would never make a row.
    if (this.#offset === 0 && (await readBytes(line, 0, 1))[0] === 0)
      throw this.#tooLong("Check that the source is text");
    if (this.#heldBytes <= length) return;
    this.#skippedBytes += this.#heldBytes - length;
    this.#searchedBytes = Math.min(this.#searchedBytes, length);
    await this.#hold(line.slice(0, length), 0);
  }

  /** Whether what is held, which ends with `piece`, is worth joining. Doing so for every piece would take quadratic time. */
  async #mayEndRow(piece: Piece): Promise<boolean> {
    const reading = this.#reading;
    if (reading?.framing === "array") return this.#heldBytes >= this.#wantedBytes;
    if (isBlob(piece)) return true;
    if (!reading) return piece.includes(LF) || this.#heldBytes >= this.#wantedBytes;
    if (!piece.includes(LF) && (reading.framing === "feeds" || !piece.includes(CR))) return false;
    // A long record that a wrapper has split has many line ends, and the last lines show whether it is over.
    let first = this.#held.length;
    for (let bytes = 0; first > 0 && bytes <= piece.length + MAX_PIECE_BYTES; first--) {
      bytes += lengthOf(this.#held[first - 1] as Piece);
    }
    if (first === 0) return true;
    const recent = joinPieces(this.#held.slice(first));
    const pieceStart = lengthOf(recent) - piece.length;
    return (await new Boundaries(recent, reading).rowStartUpTo(lengthOf(recent), pieceStart)) > pieceStart;
  }

  async #hold(source: Piece, used: number): Promise<void> {
    this.#heldBytes = lengthOf(source) - used;
    this.#held = this.#heldBytes > 0 ? [await inMemoryIfSmall(source.slice(used))] : [];
    this.#wantedBytes = this.#heldBytes > EAGER_BYTES ? 1.25 * this.#heldBytes : 0;
  }

  #tooLong(advice: string): StreamError {
    const [line, offset] = [this.#line, this.#offset];
    const message = `The record at line ${line} (byte ${offset}) is over ${MAX_ROW_BYTES} bytes. ${advice}.`;
    return new StreamError("limit", message, { line, offset });
  }

  /** Indexes the whole rows that `source` starts with, and returns their length. */
  async #index(source: Piece, isLast: boolean): Promise<number> {
    if (lengthOf(source) === 0) return 0;
    if (this.#offset === 0) {
      const head = await readBytes(source, 0, HEAD_BYTES);
      checkStart(head);
      const framing = framingOf(head, this.#settings.reading, isLast);
      this.#reading ??= framing && { ...this.#settings.reading, framing };
    }
    const reading = this.#reading;
    if (!reading) return 0;
    if (reading.framing === "array") return this.#indexItems(source, reading, isLast);
    const length = isLast ? lengthOf(source) : await this.#wholeRowsIn(source, reading);
    if (length > 0) await this.#indexLines(length < lengthOf(source) ? source.slice(0, length) : source, reading);
    return length;
  }

  async #wholeRowsIn(source: Piece, reading: Reading): Promise<number> {
    const size = lengthOf(source);
    const boundaries = new Boundaries(source, reading, isBlob(source) ? undefined : { bytes: source, base: 0 });
    const start = await boundaries.rowStartUpTo(size, this.#searchedBytes);
    const length = start > this.#searchedBytes ? start : 0;
    this.#searchedBytes = size - length;
    return length;
  }

  async #indexLines(lines: Piece, reading: Reading): Promise<void> {
    const size = lengthOf(lines);
    let start = 0;
    if (reading.framing === "lines") {
      const [[first], [last]] = await Promise.all([readBytes(lines, 0, 1), readBytes(lines, size - 1, size)]);
      if (this.#isAfterCr && first === LF) start = 1;
      this.#isAfterCr = last === CR;
      this.#offset += start;
    }
    const base = this.#offset + this.#skippedBytes - start;
    const { pool, signal, onProgress } = this.#settings;
    if (!isBlob(lines) && size <= this.#smallBytes) {
      this.#keep(lines, indexBytes(lines.subarray(start), start, reading), reading);
      return onProgress(base + size);
    }
    const ranges: IndexTask[] = [];
    const firstStep = this.#offset === start ? this.#smallBytes : this.#segmentBytes;
    for (let from = start, step = firstStep; from < size; from += step, step = this.#segmentBytes) {
      ranges.push({ source: lines, from, to: Math.min(from + step, size), reading });
    }
    await pool.each({ name: "index", inputs: ranges, signals: [signal] }, async ({ to }, indexed) => {
      if (indexed?.excess) await this.#keepCut(lines, indexed, reading);
      else if (indexed) this.#keep(lines, indexed, reading);
      onProgress(base + to);
    });
  }

  /** Each stretch starts where the last one's items ended, so they cannot be shared among workers. */
  async #indexItems(source: Piece, reading: Reading, isLast: boolean): Promise<number> {
    const { signal, onProgress } = this.#settings;
    const size = lengthOf(source);
    const stretch = openStretch(source, size, signal);
    const pacer = new Pacer(this.#settings.pool.yieldEvery);
    let start = 0;
    try {
      for (let length = this.#segmentBytes; start < size; await pacer.step()) {
        const isAll = start + length >= size;
        const bytes = await stretch.read(source, start, start + length);
        const place = { limit: this.#segmentBytes, isInside: this.#isInsideArray, isLast: isLast && isAll };
        const { used, isInside, ...found } = indexItems(bytes, reading, place);
        if (used === 0 && isAll) break;
        if (used === 0 && length > MAX_ROW_BYTES) throw this.#tooLong(ARRAY_ADVICE);
        length = used === 0 ? Math.min(2 * length, MAX_ROW_BYTES + 1) : this.#segmentBytes;
        this.#isInsideArray = isInside;
        this.#keep(source, indexedOf(found, start, start + used, reading), reading);
        start += used;
        onProgress(this.#offset);
      }
    } finally {
      stretch.close();
    }
    return start;
  }

  /** Keeps a segment that ends with a line over the size limit. What is past that line's start must fit in `maxBytes`. */
  async #keepCut(source: Piece, indexed: Indexed, reading: Reading): Promise<void> {
    const { start, end, excess } = indexed;
    const size = sizeOf(indexed) + this.#skippedBytes;
    if (size <= (this.#settings.maxBytes ?? Infinity)) return this.#keep(source, indexed, reading);
    const kept = new Blob([await readBytes(source, start, end), "\n"]);
    this.#keep(kept, { ...indexed, start: 0, end: end - start, excess: 1 }, reading);
    this.#offset += excess - 1 + this.#skippedBytes;
    this.#skippedBytes = 0;
  }

  #keep(source: Piece, { writers, ...indexed }: Indexed, reading: Reading): void {
    this.#lastRecords = inherit(indexed, writers, this.#lastRecords);
    const { origin, onSegment } = this.#settings;
    const place = { origin, offset: this.#offset, line: this.#line, timeBefore: this.#lastTime };
    const segment = { ...indexed, ...place, source, reading };
    this.#lastTime = indexed.times.findLast((time) => !Number.isNaN(time)) ?? this.#lastTime;
    this.#offset += sizeOf(segment);
    this.#line += segment.lineEnds;
    if (isBlob(source) || sizeOf(segment) > this.#smallBytes) {
      this.#growing = undefined;
      onSegment(segment, undefined);
    } else {
      this.#grow(segment, source.subarray(segment.start, segment.end));
    }
  }

  /** Adds a small segment to the last one, if there is room. */
  #grow(small: Segment, bytes: Uint8Array): void {
    const hasRoom = this.#growing && this.#offset - this.#growing.segment.offset <= this.#smallBytes;
    const { segment: last = undefined, buffer = new Uint8Array(this.#smallBytes) } = (hasRoom && this.#growing) || {};
    const distance = last ? small.offset - last.offset : 0;
    buffer.set(bytes, distance);
    const end = distance + bytes.length;
    const rows = last ? { ...last, ...joinIndexes(last, small, distance) } : small;
    const segment = { ...rows, source: buffer.subarray(0, end), start: 0, end };
    this.#growing = { segment, buffer };
    this.#settings.onSegment(segment, last);
  }
}
