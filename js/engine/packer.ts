// Copies tapes out of a worker's core, to be read on the page by `posted.ts`.
//
// A message costs the page far more than its bytes do, so the tapes of many slices are joined: they may simply follow one
// another, as long as the ids in them mean the same. Text is decoded here, and each cache entry goes along once.

import { PAGE_BYTES } from "../generated/shared.js";
import { joinBytes } from "../join-bytes.js";
import type { Engine } from "./engine.js";
import type { RecordsPlan } from "./plan.js";
import type { PackedTape, Page, RepeatNews, ShapeNews } from "./posted.js";
import { type Setup, writeRecordsPlan } from "./setup.js";
import { CoreStream } from "./stream.js";
import { type CoreTape, Extent } from "./tape/core-tape.js";
import type { TapeReader } from "./tape/reader.js";

type Pieces = Uint8Array<ArrayBuffer>[];

/** A packed tape that may still grow. */
interface Draft extends Omit<PackedTape, "words" | "doubles" | "quoted"> {
  words: Pieces;
  doubles: Pieces;
  quoted: Pieces;
}

const textBytes = ({ ascii, wide }: Page): number => ascii.length + 2 * wide.length;

/** Runs a plan as a `RecordReader` does, and builds no value. */
export class TapePacker extends CoreStream {
  /** About how much `take` would give. */
  heldBytes = 0;
  /** It may be changed until the first input. */
  readonly plan: RecordsPlan;
  #drafts: Draft[] = [];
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
  take(transfer: ArrayBuffer[]): PackedTape[] {
    const join = (pieces: Pieces): ArrayBuffer => {
      const { buffer } = joinBytes(pieces);
      transfer.push(buffer);
      return buffer;
    };
    const drafts = this.#drafts;
    this.#drafts = [];
    this.heldBytes = 0;
    return drafts.map((draft) => ({
      ...draft,
      words: join(draft.words),
      doubles: join(draft.doubles),
      quoted: join(draft.quoted),
    }));
  }

  protected setup(): Setup {
    return writeRecordsPlan(this.plan);
  }

  protected readTape(reader: TapeReader): boolean {
    const tape = reader.source as CoreTape;
    const draft = this.#draftFor(tape);
    draft.bytes = this.bytes;
    draft.format = tape.format;
    this.#packPages(tape, draft.pages);
    const [doubleCount, quotedCount] = tape.core.call(
      (exports) => [exports.double_count(), exports.quoted_count()] as const,
    );
    this.#copy(tape, draft.words, 4 * tape.wordStart, 4 * tape.before(tape.pageCount, Extent.Words));
    this.#copy(tape, draft.doubles, 8 * tape.doubleStart, 8 * doubleCount);
    this.#copy(tape, draft.quoted, tape.quotedStart, quotedCount);
    this.#packShapes(tape, draft.shapes);
    this.#packRepeats(tape, draft.repeats);
    return true;
  }

  #draftFor({ shapes, repeats }: CoreTape): Draft {
    const hasFreshShapes = shapes !== this.#shapes;
    const hasFreshRepeats = repeats !== this.#repeats;
    const last = this.#drafts.at(-1);
    if (last && !hasFreshShapes && !hasFreshRepeats) return last;
    this.#shapes = shapes;
    this.#repeats = repeats;
    if (hasFreshShapes) [this.#shapeCount, this.#nameCount] = [0, 0];
    if (hasFreshRepeats) this.#repeatCount = 0;
    const draft: Draft = {
      bytes: 0,
      format: 0,
      words: [],
      doubles: [],
      quoted: [],
      pages: [],
      shapes: { isFresh: hasFreshShapes, nodes: [], names: [] },
      repeats: { isFresh: hasFreshRepeats, texts: [] },
    };
    this.#drafts.push(draft);
    return draft;
  }

  #copy({ core }: CoreTape, pieces: Pieces, start: number, length: number): void {
    if (length > 0) pieces.push(core.bytes.slice(start, start + length));
    this.heldBytes += length;
  }

  /** Pages that a filter has left short are joined, up to the size that a string may pin. */
  #packPages(tape: CoreTape, pages: Page[]): void {
    const firstWord = pages.at(-1)?.end ?? 0;
    for (let index = 0; index < tape.pageCount; index++) {
      const asciiLength = tape.before(index + 1, Extent.Ascii) - tape.before(index, Extent.Ascii);
      const end = firstWord + tape.before(index + 1, Extent.Words);
      const page = { end, ascii: tape.ascii(index).slice(0, asciiLength), wide: tape.wide(index) };
      this.heldBytes += textBytes(page);
      const last = pages.at(-1);
      if (last && textBytes(last) + textBytes(page) <= PAGE_BYTES) {
        last.end = end;
        last.ascii += page.ascii;
        last.wide += page.wide;
      } else {
        pages.push(page);
      }
    }
  }

  #packShapes({ core, shapes }: CoreTape, { nodes, names }: ShapeNews): void {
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

  #packRepeats({ core, repeats }: CoreTape, { texts }: RepeatNews): void {
    const count = core.call((exports) => exports.repeat_count());
    for (; this.#repeatCount < count; this.#repeatCount++) texts.push(repeats.repeat(this.#repeatCount));
  }
}
