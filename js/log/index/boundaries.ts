// Where rows start, told from the bytes nearby, so that ranges of a file need not know of each other.
//
// A segment can start after a line end, unless that lies between the pieces of a record that a wrapper has split.

import { MAX_LINES_BETWEEN_PIECES, MAX_PIECE_BYTES, pieceOf } from "../../engine/log.js";
import { type ByteSource, CR, LF, lengthOf, readBytes } from "../source/bytes.js";
import type { Reading } from "./reading.js";

/** How far a line most likely reaches beyond a range. Also what is kept of a row over the size limit. */
export const SLACK_BYTES = 16 * 1024;
const MAX_STEP_BYTES = 4 * 2 ** 20;

export class Boundaries {
  readonly #source: ByteSource;
  readonly #size: number;
  readonly #reading: Reading;
  readonly #signal: AbortSignal | undefined;
  /** The bytes last read, from `#base`. */
  #bytes: Uint8Array;
  #base: number;

  /** `known` are bytes of the source that have been read already. */
  constructor(source: ByteSource, reading: Reading, known?: { bytes: Uint8Array; base: number }, signal?: AbortSignal) {
    this.#source = source;
    this.#size = lengthOf(source);
    this.#reading = reading;
    this.#signal = signal;
    this.#bytes = known?.bytes ?? new Uint8Array();
    this.#base = known?.base ?? 0;
  }

  /** The first start of a row at or after `at`. The search may give up at `limit`, with any place from there on. */
  async rowStartFrom(at: number, limit: number): Promise<number> {
    if (at === 0 || at >= this.#size) return at;
    let start = await this.#afterLineEnd(at - 1, limit);
    while (start < limit && (await this.#isInsideRecord(start))) start = await this.#afterLineEnd(start, limit);
    return start;
  }

  /** The last start of a row from `floor` up to and including `at`, or else `floor`. */
  async rowStartUpTo(at: number, floor: number): Promise<number> {
    let start = await this.lineStartUpTo(at, floor);
    while (start > floor && (await this.#isInsideRecord(start))) start = await this.lineStartUpTo(start - 1, floor);
    return start;
  }

  /** The last start of a line from `floor` up to and including `at`, or else `floor`. */
  async lineStartUpTo(at: number, floor: number): Promise<number> {
    for (let end = at, step = SLACK_BYTES / 2; end > floor; end -= step, step = Math.min(4 * step, MAX_STEP_BYTES)) {
      const start = Math.max(floor, end - step);
      const bytes = await this.read(start, end);
      const found = Math.max(bytes.lastIndexOf(LF), this.#reading.framing === "lines" ? bytes.lastIndexOf(CR) : -1);
      if (found >= 0) return start + found + 1;
    }
    return floor;
  }

  async read(start: number, wantedEnd: number): Promise<Uint8Array> {
    const end = Math.min(wantedEnd, this.#size);
    if (start < this.#base || end > this.#base + this.#bytes.length) {
      // Pieces come in runs, and the next ones are likely to be looked at too.
      const base = Math.max(0, start - SLACK_BYTES);
      this.#bytes = await readBytes(this.#source, base, end + SLACK_BYTES, this.#signal);
      this.#base = base;
    }
    return this.#bytes.subarray(start - this.#base, end - this.#base);
  }

  /** The place after the first line end from `from`, or the end of the source. */
  async #afterLineEnd(from: number, limit: number): Promise<number> {
    let at = from;
    for (let step = SLACK_BYTES / 2; at < limit; at += step, step = Math.min(4 * step, MAX_STEP_BYTES)) {
      // One more byte shows whether a last CR starts a CRLF.
      const bytes = await this.read(at, at + step + 1);
      const feed = bytes.indexOf(LF);
      const beforeFeed = bytes.subarray(0, feed >= 0 ? Math.max(0, feed - 1) : step);
      const bareReturn = this.#reading.framing === "lines" ? beforeFeed.indexOf(CR) : -1;
      if (bareReturn >= 0) return at + bareReturn + 1;
      if (feed >= 0) return at + feed + 1;
    }
    return Math.min(at, this.#size);
  }

  /** Whether one of the lines just before `at` is a piece that no line of its own stream has followed yet. */
  async #isInsideRecord(at: number): Promise<boolean> {
    if (this.#reading.framing !== "feeds") return false;
    const followed = new Set<number>();
    for (let end = at, lines = 0; end > 0 && lines <= MAX_LINES_BETWEEN_PIECES; lines++) {
      // A line that starts before this is too long to be a piece, with its CRLF or without.
      const floor = Math.max(0, end - MAX_PIECE_BYTES - 3);
      const start = await this.lineStartUpTo(end - 1, floor);
      const line = await this.read(start, end - 1);
      const { isPartial, stream } = pieceOf(line.at(-1) === CR ? line.subarray(0, -1) : line, this.#reading);
      if (isPartial && !followed.has(stream)) return true;
      if (stream === 0) return false;
      followed.add(stream);
      end = start;
    }
    return false;
  }
}
