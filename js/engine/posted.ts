// Tapes that a worker has posted, on the page's side. `packer.ts` makes them.

import type { TapeMaker, Tapes } from "./stream.js";
import { readerAt } from "./tape/reader.js";
import { type Memory, type RepeatTable, type ShapeTable, type Starts, Tape } from "./tape/tape.js";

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

/** Where one tape lies in its pack's buffer. */
export interface PackedTape extends Starts {
  /** The bytes that the core had read after it. */
  bytes: number;
  /** The UTF-16 text of each page. */
  wide: string[];
}

/** The tapes of some slices in which ids mean the same, as plain data. */
export interface Pack {
  format: number;
  buffer: ArrayBuffer;
  tapes: PackedTape[];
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

const viewsOf = (buffer: ArrayBuffer): Memory => ({
  bytes: new Uint8Array(buffer),
  words: new Int32Array(buffer),
  doubles: new Float64Array(buffer),
});

/** The latest tape of a stream, with the stream's own copy of the worker's caches. */
class PostedTape extends Tape {
  shapes = new PostedShapes();
  repeats = new PostedRepeats();
  memory = viewsOf(new ArrayBuffer(0));
  #wide: string[] = [];

  unpack({ shapes, repeats, format, buffer }: Pack): void {
    this.shapes = this.shapes.with(shapes);
    this.repeats = this.repeats.with(repeats);
    this.format = format;
    this.memory = viewsOf(buffer);
  }

  renew(packed: PackedTape): this {
    this.starts = packed;
    this.pageCount = packed.wide.length;
    this.#wide = packed.wide;
    return this;
  }

  wide(page: number): string {
    return this.#wide[page] as string;
  }
}

class PostedTapes implements Tapes<Pack> {
  bytes = 0;
  isOver = false;
  #tape = new PostedTape();
  /** Last first. */
  #unread: PackedTape[] = [];

  get hasInput(): boolean {
    return this.isOver || this.#unread.length > 0;
  }

  feed(pack: Pack): void {
    this.#tape.unpack(pack);
    this.#unread = pack.tapes.reverse();
  }

  end(): void {
    this.isOver = true;
  }

  next(): Tape | undefined {
    const packed = this.#unread.pop();
    if (!packed) return undefined;
    this.bytes = packed.bytes;
    return this.#tape.renew(packed);
  }

  close(): void {
    this.#unread = [];
    // The reader would keep the last tape alive, and that may be a huge record's.
    this.#tape = new PostedTape();
    readerAt(this.#tape);
  }
}

/** Takes an engine's place, for a stream whose input is the packs that a `TapePacker` gave. */
export const postedTapes: TapeMaker<Pack> = { tapes: () => new PostedTapes() };
