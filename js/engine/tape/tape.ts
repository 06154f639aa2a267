// A tape, whether it lies in the core's memory or has been posted from a worker.

import { EXTENT_WORDS } from "../../generated/shared.js";
import { decodeAscii } from "../../text.js";

const SHORT_PAGE_BYTES = 256;

/** The three numbers that say where a page ends: `Extent` in `src/tape/mod.rs`. */
export const enum Extent {
  Words,
  Ascii,
  Wide,
}

/** The cache of shapes and keys, as far as a tape uses it. When ids lose their meaning, another object takes over. */
export interface ShapeTable {
  /** The shape that has all of this one's keys but the last. Shape 0 has no keys. */
  parentOf(shape: number): number;
  /** The id of the shape's last key. */
  lastNameOf(shape: number): number;
  name(id: number): string;
}

/** The cache of short strings. When ids lose their meaning, another object takes over. */
export interface RepeatTable {
  repeat(id: number): string;
}

/** Views of all the memory in which a tape lies. */
export interface Memory {
  bytes: Uint8Array;
  words: Int32Array;
  doubles: Float64Array;
}

/** The byte at which each part of a tape starts. */
export interface Starts {
  pages: number;
  words: number;
  doubles: number;
  quoted: number;
  ascii: number;
}

/** One object serves for a series of tapes, each of which replaces the last. */
export abstract class Tape {
  abstract shapes: ShapeTable;
  abstract repeats: RepeatTable;
  abstract memory: Memory;
  starts: Starts = { pages: 0, words: 0, doubles: 0, quoted: 0, ascii: 0 };
  pageCount = 0;
  /** The code of the stream's format. */
  format = 0;
  #lastShortPage = "";

  /** How much of an arena the pages before this one take. */
  before(page: number, arena: Extent): number {
    if (page === 0) return 0;
    return this.memory.words[(this.starts.pages >>> 2) + EXTENT_WORDS * (page - 1) + arena] as number;
  }

  /** The text of a page's ASCII strings. It may run on past them. */
  ascii(page: number): string {
    const start = this.starts.ascii + this.before(page, Extent.Ascii);
    const end = this.starts.ascii + this.before(page + 1, Extent.Ascii);
    return end - start > SHORT_PAGE_BYTES ? decodeAscii(this.memory.bytes, start, end) : this.#shortPage(start, end);
  }

  /** The text of its other strings. */
  abstract wide(page: number): string;

  /**
   * Each event of a chat starts with the same id and model. Finding how much of a short page is as it was last time
   * costs far less than decoding it.
   */
  #shortPage(start: number, end: number): string {
    const { bytes } = this.memory;
    const last = this.#lastShortPage;
    const most = Math.min(last.length, end - start);
    let same = 0;
    while (same < most && last.charCodeAt(same) === bytes[start + same]) same++;
    if (start + same < end) this.#lastShortPage = last.slice(0, same) + decodeAscii(bytes, start + same, end);
    return this.#lastShortPage;
  }
}
