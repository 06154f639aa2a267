// The tape that a core has just written, and its caches, read in place.

import { EXTENT_WORDS, Layout, NAME_WORDS, NODE_UNITS, REPEAT_BYTES } from "../../generated/shared.js";
import { decodeAscii, decodeUnits } from "../../text.js";
import type { Core } from "../wasm/core.js";
import type { RepeatTable, ShapeTable, Tape } from "./tape.js";

const SHORT_PAGE_BYTES = 256;

/** The three numbers that say where a page ends: `Extent` in `src/tape/mod.rs`. */
export const enum Extent {
  Words,
  Ascii,
  Wide,
}

/** A core's caches, for as long as one of them has the given generation. */
class Caches implements ShapeTable, RepeatTable {
  readonly generation: number;
  readonly #core: Core;

  constructor(core: Core, generation: number) {
    this.#core = core;
    this.generation = generation;
  }

  parentOf(shape: number): number {
    return this.#core.units[this.#nodeOf(shape)] as number;
  }

  lastNameOf(shape: number): number {
    return this.#core.units[this.#nodeOf(shape) + 1] as number;
  }

  #nodeOf(shape: number): number {
    return (this.#core.read(Layout.ShapeNodes) >>> 1) + shape * NODE_UNITS;
  }

  name(id: number): string {
    const { words, units } = this.#core;
    const entry = (this.#core.read(Layout.Names) >>> 2) + id * NAME_WORDS;
    const base = this.#core.read(Layout.NameUnits) >>> 1;
    return decodeUnits(units, base + (words[entry] as number), base + (words[entry + 1] as number));
  }

  repeat(id: number): string {
    const { bytes } = this.#core;
    const start = this.#core.read(Layout.Repeats) + id * REPEAT_BYTES;
    return decodeAscii(bytes, start, bytes.indexOf(0, start));
  }
}

export class CoreTape implements Tape {
  readonly core: Core;
  shapes!: Caches;
  repeats!: Caches;
  format = 0;
  words!: Int32Array;
  wordStart = 0;
  doubles!: Float64Array;
  doubleStart = 0;
  quoted!: Uint8Array;
  quotedStart = 0;
  pageCount = 0;
  #lastShortPage = "";

  constructor(core: Core) {
    this.core = core;
  }

  /** Moves on to what the core's last call wrote. */
  renew(): this {
    const { core } = this;
    this.shapes = this.#current(this.shapes, Layout.ShapeGeneration);
    this.repeats = this.#current(this.repeats, Layout.RepeatGeneration);
    this.format = core.read(Layout.Format);
    this.words = core.words;
    this.wordStart = core.read(Layout.Words) >>> 2;
    this.doubles = core.doubles;
    this.doubleStart = core.read(Layout.Doubles) >>> 3;
    this.quoted = core.bytes;
    this.quotedStart = core.read(Layout.Quoted);
    this.pageCount = core.read(Layout.PageCount);
    return this;
  }

  #current(last: Caches | undefined, field: Layout): Caches {
    const generation = this.core.read(field);
    return last?.generation === generation ? last : new Caches(this.core, generation);
  }

  /** How much of an arena the pages before this one take. */
  before(page: number, arena: Extent): number {
    if (page === 0) return 0;
    return this.words[(this.core.read(Layout.Pages) >>> 2) + EXTENT_WORDS * (page - 1) + arena] as number;
  }

  pageEnd(page: number): number {
    return this.wordStart + this.before(page + 1, Extent.Words);
  }

  ascii(page: number): string {
    const base = this.core.read(Layout.Ascii);
    const start = base + this.before(page, Extent.Ascii);
    const end = base + this.before(page + 1, Extent.Ascii);
    return end - start > SHORT_PAGE_BYTES ? decodeAscii(this.core.bytes, start, end) : this.#shortPage(start, end);
  }

  /**
   * Each event of a chat starts with the same id and model. Finding how much of a short page is as it was last time
   * costs far less than decoding it.
   */
  #shortPage(start: number, end: number): string {
    const { bytes } = this.core;
    const last = this.#lastShortPage;
    const most = Math.min(last.length, end - start);
    let same = 0;
    while (same < most && last.charCodeAt(same) === bytes[start + same]) same++;
    if (start + same < end) this.#lastShortPage = last.slice(0, same) + decodeAscii(bytes, start + same, end);
    return this.#lastShortPage;
  }

  wide(page: number): string {
    const base = this.core.read(Layout.Wide) >>> 1;
    const start = base + this.before(page, Extent.Wide);
    const end = base + this.before(page + 1, Extent.Wide);
    return end > start ? decodeUnits(this.core.units, start, end) : "";
  }
}
