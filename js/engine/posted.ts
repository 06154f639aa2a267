// Tapes that a worker has posted, on the page's side. `packer.ts` makes them.

import type { TapeMaker, Tapes } from "./stream.js";
import { readerAt } from "./tape/reader.js";
import type { RepeatTable, ShapeTable, Tape } from "./tape/tape.js";

/** The entries of a cache that the stream's earlier tapes did not bring. */
interface News {
  /** The cache has been emptied, and these are its first entries. */
  isFresh: boolean;
}

export interface ShapeNews extends News {
  /** For each shape, its parent and then its last key. */
  nodes: number[];
  names: string[];
}

export interface RepeatNews extends News {
  texts: string[];
}

export interface Page {
  /** Where it ends in the words. */
  end: number;
  ascii: string;
  wide: string;
}

/** The tapes of one or more slices, joined, as plain data. */
export interface PackedTape {
  /** The bytes that the core has read so far. */
  bytes: number;
  format: number;
  words: ArrayBuffer;
  doubles: ArrayBuffer;
  quoted: ArrayBuffer;
  pages: Page[];
  shapes: ShapeNews;
  repeats: RepeatNews;
}

class PostedShapes implements ShapeTable {
  readonly #nodes: number[] = [];
  readonly #names: string[] = [];

  with({ isFresh, nodes, names }: ShapeNews): PostedShapes {
    const table = isFresh ? new PostedShapes() : this;
    table.#nodes.push(...nodes);
    table.#names.push(...names);
    return table;
  }

  parentOf(shape: number): number {
    return this.#nodes[2 * shape] as number;
  }

  lastNameOf(shape: number): number {
    return this.#nodes[2 * shape + 1] as number;
  }

  name(id: number): string {
    return this.#names[id] as string;
  }
}

class PostedRepeats implements RepeatTable {
  readonly #texts: string[] = [];

  with({ isFresh, texts }: RepeatNews): PostedRepeats {
    const table = isFresh ? new PostedRepeats() : this;
    table.#texts.push(...texts);
    return table;
  }

  repeat(id: number): string {
    return this.#texts[id] as string;
  }
}

/** The latest tape of a stream, with the stream's own copy of the worker's caches. */
class PostedTape implements Tape {
  shapes = new PostedShapes();
  repeats = new PostedRepeats();
  format = 0;
  words = new Int32Array();
  readonly wordStart = 0;
  doubles = new Float64Array();
  readonly doubleStart = 0;
  quoted = new Uint8Array();
  readonly quotedStart = 0;
  #pages: Page[] = [];

  renew(packed: PackedTape): this {
    this.shapes = this.shapes.with(packed.shapes);
    this.repeats = this.repeats.with(packed.repeats);
    this.format = packed.format;
    this.words = new Int32Array(packed.words);
    this.doubles = new Float64Array(packed.doubles);
    this.quoted = new Uint8Array(packed.quoted);
    this.#pages = packed.pages;
    return this;
  }

  get pageCount(): number {
    return this.#pages.length;
  }

  pageEnd(page: number): number {
    return (this.#pages[page] as Page).end;
  }

  ascii(page: number): string {
    return (this.#pages[page] as Page).ascii;
  }

  wide(page: number): string {
    return (this.#pages[page] as Page).wide;
  }
}

class PostedTapes implements Tapes<PackedTape> {
  bytes = 0;
  isOver = false;
  #tape: PostedTape | undefined;
  #unread: PackedTape | undefined;

  get hasInput(): boolean {
    return this.isOver || this.#unread !== undefined;
  }

  feed(packed: PackedTape): void {
    this.#unread = packed;
  }

  end(): void {
    this.isOver = true;
  }

  next(): Tape | undefined {
    const packed = this.#unread;
    if (!packed) return undefined;
    this.#unread = undefined;
    this.bytes = packed.bytes;
    this.#tape ??= new PostedTape();
    return this.#tape.renew(packed);
  }

  close(): void {
    // The reader would keep the last tape alive, and that may be a huge record's.
    if (this.#tape) readerAt(new PostedTape());
    this.#tape = undefined;
    this.#unread = undefined;
  }
}

/** Takes an engine's place, for a stream whose input is the tapes that a `TapePacker` gave. */
export const postedTapes: TapeMaker<PackedTape> = { tapes: () => new PostedTapes() };
