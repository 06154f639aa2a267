// Turns the tape of one call into values. No user code runs while it does, so one reader serves every stream.

import { Literal, TAG_BITS, Tag } from "../../generated/shared.js";
import { type JsonObject, setOwn } from "../../own.js";
import type { Core } from "../wasm/core.js";
import { copyOf } from "./copy.js";
import { Repeats } from "./repeats.js";
import { Shapes } from "./shapes.js";
import { Extent, type Tape } from "./tape.js";

const TAG_MASK = 2 ** TAG_BITS - 1;

const LITERALS: Record<Literal, unknown> = {
  [Literal.Null]: null,
  [Literal.False]: false,
  [Literal.True]: true,
  [Literal.NaN]: NaN,
  [Literal.Infinity]: Infinity,
  [Literal.NegativeInfinity]: -Infinity,
};

export class TapeReader {
  source: Tape;
  /** Whether the strings of this tape are copied out of their pages. */
  copiesStrings = false;
  readonly #shapes: Shapes;
  readonly #repeats: Repeats;
  #words: Int32Array;
  #doubles: Float64Array;
  #wordAt = 0;
  #doubleAt = 0;
  #quotedAt = 0;
  /** The page being read: its text, how much of that is used, and where its words end. */
  #ascii = "";
  #wide = "";
  #asciiAt = 0;
  #wideAt = 0;
  #pageEnd = 0;
  #pagesRead = 0;

  constructor(source: Tape) {
    this.source = source;
    this.#shapes = new Shapes(source.shapes, this.value.bind(this));
    this.#repeats = new Repeats(source.repeats);
    this.#words = source.memory.words;
    this.#doubles = source.memory.doubles;
  }

  /** Goes to the start of a tape. */
  rewind(source: Tape): void {
    this.source = source;
    this.copiesStrings = false;
    this.#shapes.sync(source.shapes);
    this.#repeats.sync(source.repeats);
    this.#words = source.memory.words;
    this.#doubles = source.memory.doubles;
    this.#wordAt = source.starts.words >>> 2;
    this.#doubleAt = source.starts.doubles >>> 3;
    this.#quotedAt = source.starts.quoted;
    this.#pageEnd = 0;
    this.#pagesRead = 0;
  }

  /** The code of the stream's format. */
  get format(): number {
    return this.source.format;
  }

  /** Whether there is another value or note. */
  hasMore(): boolean {
    return this.#wordAt < this.#pageEnd || this.#turnPage();
  }

  #turnPage(): boolean {
    const { source } = this;
    this.#ascii = "";
    this.#wide = "";
    if (this.#pagesRead === source.pageCount) return false;
    const page = this.#pagesRead++;
    this.#ascii = source.ascii(page);
    this.#wide = source.wide(page);
    this.#asciiAt = 0;
    this.#wideAt = 0;
    this.#pageEnd = (source.starts.words >>> 2) + source.before(page + 1, Extent.Words);
    return true;
  }

  nextTag(): Tag {
    return (this.#words[this.#wordAt] as number) & TAG_MASK;
  }

  word(): number {
    return this.#words[this.#wordAt++] as number;
  }

  payload(): number {
    return this.word() >>> TAG_BITS;
  }

  double(): number {
    return this.#doubles[this.#doubleAt++] as number;
  }

  /** The next quoted bytes, as a view that the next call to the core overwrites. */
  quoted(length: number): Uint8Array {
    const start = this.#quotedAt;
    this.#quotedAt += length;
    return this.source.memory.bytes.subarray(start, start + length);
  }

  value(): unknown {
    const word = this.#words[this.#wordAt++] as number;
    const payload = word >>> TAG_BITS;
    switch (word & TAG_MASK) {
      case Tag.Ascii:
        return this.#cutAscii(payload);
      case Tag.Wide: {
        const start = this.#wideAt;
        this.#wideAt = start + payload;
        return this.#cut(this.#wide, start, payload);
      }
      case Tag.Integer:
        return word >> TAG_BITS;
      case Tag.Double:
        return this.double();
      case Tag.Object:
        return this.#object(payload);
      case Tag.Array:
        return this.#array(payload);
      case Tag.Literal:
        return LITERALS[payload as Literal];
      case Tag.Doubles:
        return this.#arrayOfDoubles(payload);
      case Tag.BigInt:
        return BigInt(this.#cutAscii(payload));
      case Tag.Repeat:
        return this.#repeats.text(payload);
      case Tag.Name:
        return this.#shapes.name(payload);
      case Tag.LooseObject:
        return this.#looseObject(payload);
      default:
        return this.#untilClose(word);
    }
  }

  #cutAscii(length: number): string {
    const start = this.#asciiAt;
    this.#asciiAt = start + length;
    return this.#cut(this.#ascii, start, length);
  }

  #cut(page: string, start: number, length: number): string {
    return this.copiesStrings ? copyOf(page, start, start + length) : page.substring(start, start + length);
  }

  #object(shape: number): JsonObject {
    const builder = this.#shapes.hot[shape];
    return builder ? builder() : this.#shapes.build(shape);
  }

  #array(length: number): unknown[] {
    const array = new Array(length);
    for (let index = 0; index < length; index++) array[index] = this.value();
    return array;
  }

  /** A site of its own keeps these arrays unboxed. */
  #arrayOfDoubles(length: number): number[] {
    // Coordinates come by the million. A literal is made in one step, which halves the time that GeoJSON takes.
    if (length === 2) return [this.double(), this.double()];
    if (length === 3) return [this.double(), this.double(), this.double()];
    const array = new Array<number>(length);
    for (let index = 0; index < length; index++) array[index] = this.double();
    return array;
  }

  #looseObject(shape: number): JsonObject {
    const object = this.#shapes.fill({}, shape);
    for (let tag = this.nextTag(); tag !== Tag.Close; tag = this.nextTag()) {
      if (tag === Tag.Name) this.#shapes.addMember(object, this.payload());
      else setOwn(object, this.value() as string, this.value());
    }
    this.#wordAt++;
    return object;
  }

  #open(word: number): JsonObject | unknown[] {
    return (word & TAG_MASK) === Tag.OpenArray ? [] : {};
  }

  /** Reads an open container. Those nested in it cost no call stack, so any depth is safe. */
  #untilClose(first: number): unknown {
    const outer: (JsonObject | unknown[])[] = [];
    let container = this.#open(first);
    for (;;) {
      if (this.nextTag() === Tag.Close) {
        this.#wordAt++;
        const parent = outer.pop();
        if (!parent) return container;
        container = parent;
        continue;
      }
      const key = Array.isArray(container) ? "" : (this.value() as string);
      const tag = this.nextTag();
      const inner = tag === Tag.OpenObject || tag === Tag.OpenArray ? this.#open(this.word()) : undefined;
      if (Array.isArray(container)) container.push(inner ?? this.value());
      else setOwn(container, key, inner ?? this.value());
      if (inner) {
        outer.push(container);
        container = inner;
      }
    }
  }
}

let reader: TapeReader | undefined;

/**
 * The reader, at the start of a tape. There is one for all cores and workers, since the builders that it has drawn from
 * the pool are bound to it for good.
 */
export function readerAt(tape: Tape): TapeReader {
  reader ??= new TapeReader(tape);
  reader.rewind(tape);
  return reader;
}

/** The reader, at the start of the tape that `core` has just written. */
export function readerOf(core: Core): TapeReader {
  return readerAt(core.tape.renew());
}
