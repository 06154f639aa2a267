// The tape that a core has just written, and its caches, read in place.

import { Layout, NAME_WORDS, NODE_UNITS, REPEAT_BYTES } from "../../generated/shared.js";
import { decodeAscii, decodeUnits } from "../../text.js";
import type { Core } from "../wasm/core.js";
import { Extent, type RepeatTable, type ShapeTable, Tape } from "./tape.js";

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

export class CoreTape extends Tape {
  readonly memory: Core;
  shapes!: Caches;
  repeats!: Caches;

  constructor(core: Core) {
    super();
    this.memory = core;
  }

  /** Moves on to what the core's last call wrote. */
  renew(): this {
    const { memory: core, starts } = this;
    this.shapes = this.#current(this.shapes, Layout.ShapeGeneration);
    this.repeats = this.#current(this.repeats, Layout.RepeatGeneration);
    this.format = core.read(Layout.Format);
    this.pageCount = core.read(Layout.PageCount);
    starts.pages = core.read(Layout.Pages);
    starts.words = core.read(Layout.Words);
    starts.doubles = core.read(Layout.Doubles);
    starts.quoted = core.read(Layout.Quoted);
    starts.ascii = core.read(Layout.Ascii);
    return this;
  }

  #current(last: Caches | undefined, field: Layout): Caches {
    const generation = this.memory.read(field);
    return last?.generation === generation ? last : new Caches(this.memory, generation);
  }

  wide(page: number): string {
    const base = this.memory.read(Layout.Wide) >>> 1;
    const start = base + this.before(page, Extent.Wide);
    const end = base + this.before(page + 1, Extent.Wide);
    return end > start ? decodeUnits(this.memory.units, start, end) : "";
  }
}
