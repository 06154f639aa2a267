// Copies tapes out of a worker's core, to be read on the page by `posted.ts`.
//
// A message costs the page far more than its bytes do, so the tapes of many slices go in one pack, with the entries that
// they have added to the caches. Fresh memory is costly too, so the page sends each pack's buffer back.
//
// UTF-16 is decoded here, since the page copies a posted string several times as fast as it decodes one. ASCII is not:
// decoding that is a copy already, and its result does not burden the garbage collector as a posted string does.

import { EXTENT_WORDS } from "../generated/shared.js";
import type { Engine } from "./engine.js";
import type { RecordsPlan } from "./plan.js";
import type { Pack, PackedTape, RepeatNews, ShapeNews } from "./posted.js";
import type { Setup } from "./setup.js";
import { CoreStream } from "./stream.js";
import type { CoreTape } from "./tape/core-tape.js";
import type { TapeReader } from "./tape/reader.js";
import { Extent } from "./tape/tape.js";

/** A larger buffer has held a huge record, and is not kept for reuse. */
const MAX_SPARE_BYTES = 2 ** 21;
/** About what the numbers that describe a tape take in a message. */
const TAPE_OVERHEAD_BYTES = 100;

/** Doubles must start at a multiple of their size. */
const aligned = (length: number): number => 8 * Math.ceil(length / 8);

/** Runs a plan as a `RecordReader` does, and builds no value. The small core lacks the exports that it needs. */
export class TapePacker extends CoreStream {
  /** About how much `take` would give. */
  heldBytes = 0;
  /** It may be changed until the first input. */
  readonly plan: RecordsPlan;
  #packs: Pack[] = [];
  /** How much of the last pack's buffer is used. */
  #used = 0;
  readonly #spares: ArrayBuffer[] = [];
  /** The caches that the last tape used, and how many of their entries have been packed. */
  #shapes: unknown;
  #repeats: unknown;
  #shapeCount = 0;
  #nameCount = 0;
  #repeatCount = 0;

  constructor(engine: Engine, plan: RecordsPlan) {
    super(engine, false);
    this.plan = plan;
  }

  /** The tapes of the steps since the last call. Their buffers are added to `transfer`. */
  take(transfer: ArrayBuffer[]): Pack[] {
    const packs = this.#packs;
    transfer.push(...packs.map(({ buffer }) => buffer));
    this.#packs = [];
    this.heldBytes = 0;
    return packs;
  }

  /** Takes back the buffer of a pack that has been read. */
  reuse(buffer: ArrayBuffer): void {
    if (buffer.byteLength <= MAX_SPARE_BYTES) this.#spares.push(buffer);
  }

  protected setup(): Setup {
    return this.plan;
  }

  protected readTape(reader: TapeReader): boolean {
    const tape = reader.source as CoreTape;
    const pack = this.#packFor(tape);
    pack.format = tape.format;
    // An empty tape only tells of progress, which the next one does too.
    if (pack.tapes.at(-1)?.wide.length === 0) pack.tapes.pop();
    pack.tapes.push(this.#packTape(tape, pack));
    this.#packShapes(tape, pack.shapes);
    this.#packRepeats(tape, pack.repeats);
    return true;
  }

  #packFor({ shapes, repeats }: CoreTape): Pack {
    const hasFreshShapes = shapes !== this.#shapes;
    const hasFreshRepeats = repeats !== this.#repeats;
    const last = this.#packs.at(-1);
    if (last && !hasFreshShapes && !hasFreshRepeats) return last;
    this.#shapes = shapes;
    this.#repeats = repeats;
    if (hasFreshShapes) [this.#shapeCount, this.#nameCount] = [0, 0];
    if (hasFreshRepeats) this.#repeatCount = 0;
    const pack: Pack = {
      format: 0,
      buffer: this.#spares.pop() ?? new ArrayBuffer(0),
      tapes: [],
      shapes: { isFresh: hasFreshShapes, nodes: [], names: [] },
      repeats: { isFresh: hasFreshRepeats, texts: [] },
    };
    this.#packs.push(pack);
    this.#used = 0;
    return pack;
  }

  #packTape(tape: CoreTape, pack: Pack): PackedTape {
    const { memory: core, starts, pageCount } = tape;
    const [doubleCount, quotedCount] = core.call(
      (exports) => [exports.double_count(), exports.quoted_count()] as const,
    );
    const copy = (start: number, length: number): number =>
      this.#append(pack, core.bytes.subarray(start, start + length));
    this.heldBytes += TAPE_OVERHEAD_BYTES + 2 * tape.before(pageCount, Extent.Wide);
    return {
      bytes: this.bytes,
      pages: copy(starts.pages, 4 * EXTENT_WORDS * pageCount),
      words: copy(starts.words, 4 * tape.before(pageCount, Extent.Words)),
      doubles: copy(starts.doubles, 8 * doubleCount),
      quoted: copy(starts.quoted, quotedCount),
      ascii: copy(starts.ascii, tape.before(pageCount, Extent.Ascii)),
      wide: Array.from({ length: pageCount }, (_, page) => tape.wide(page)),
    };
  }

  /** Returns where the bytes start in the pack's buffer. */
  #append(pack: Pack, bytes: Uint8Array): number {
    const start = this.#used;
    this.#used += aligned(bytes.length);
    this.heldBytes += bytes.length;
    if (this.#used > pack.buffer.byteLength) {
      const larger = new Uint8Array(Math.max(this.#used, 2 * pack.buffer.byteLength));
      larger.set(new Uint8Array(pack.buffer, 0, start));
      pack.buffer = larger.buffer;
    }
    new Uint8Array(pack.buffer).set(bytes, start);
    return start;
  }

  #packShapes({ memory: core, shapes }: CoreTape, { nodes, names }: ShapeNews): void {
    const [shapeCount, nameCount] = core.call((exports) => [exports.shape_count(), exports.name_count()] as const);
    for (; this.#shapeCount < shapeCount; this.#shapeCount++) {
      nodes.push(shapes.parentOf(this.#shapeCount), shapes.lastNameOf(this.#shapeCount));
    }
    for (; this.#nameCount < nameCount; this.#nameCount++) {
      const name = shapes.name(this.#nameCount);
      names.push(name);
      this.heldBytes += name.length;
    }
  }

  #packRepeats({ memory: core, repeats }: CoreTape, { texts }: RepeatNews): void {
    const count = core.call((exports) => exports.repeat_count());
    for (; this.#repeatCount < count; this.#repeatCount++) texts.push(repeats.repeat(this.#repeatCount));
  }
}
