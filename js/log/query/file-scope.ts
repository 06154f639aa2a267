// A search through a whole remote file. It loads a stretch of the file at a time, keeps the matches, and lets the rest
// go. Of the matches it keeps the index, and the text for as long as there is room for it.

import { endOf, indexBytesOf, type LastRecords, type Rows, startOf } from "../../engine/log.js";
import { StreamError } from "../../errors.js";
import { type Block, inheritAlong, type Loader, partsOf } from "../index/loader.js";
import { Order } from "../index/order.js";
import { PartList } from "../index/part-list.js";
import { countOf, keepRows, type Part, rowsOf, type Segment } from "../index/segment.js";
import { CaveatCounts, type Caveats } from "../notes.js";
import type { Shared } from "../shared.js";
import { type Excerpt, narrowExcerpt } from "../source/excerpt.js";
import type { ScanOptions } from "../types.js";
import type { Found } from "./evaluate.js";
import type { Run, Scope } from "./search.js";
import { union } from "./text.js";

const STRETCH_CELLS = 16;
/** How many stretches are being loaded at once, which hides the wait for each answer. */
const STRETCHES_AHEAD = 3;
/** The index of the matches may take this many times `maxBytes`. */
const INDEX_SHARE = 4;
/** About what the objects of one segment take, beside its arrays. */
const SEGMENT_OVERHEAD_BYTES = 1024;

/** What the search needs of the remote log. */
export interface Searchable {
  readonly shared: Shared;
  readonly loader: Loader;
  checkGrowth(signal: AbortSignal): Promise<void>;
  /** More of the file's lines have been counted. */
  publish(): void;
}

/** How far a search has come. */
interface Place {
  offset: number;
  line: number;
  lastRecords?: LastRecords | undefined;
}

const START: Place = { offset: 0, line: 1 };

export class FileScope implements Scope {
  readonly matches = new PartList();
  readonly surroundings = new PartList();
  caveats = new CaveatCounts();
  readonly #log: Searchable;
  readonly #context: number;
  #place = START;
  /** The file's last row may have been unfinished, so a search that was at the end goes on from before its block. */
  #lastBlock: { place: Place; caveats: Caveats } = { place: START, caveats: {} };
  #isAtEnd = false;
  #indexBytes = 0;
  #textBytes = 0;

  constructor(log: Searchable, context: number) {
    this.#log = log;
    this.#context = context;
  }

  get notes(): string[] {
    return this.#isAtEnd ? [] : [`Only ${this.#share()} of the file has been searched.`];
  }

  async *runs(signal: AbortSignal, onProgress: ScanOptions["onProgress"]): AsyncGenerator<Run> {
    const { shared, loader } = this.#log;
    await this.#log.checkGrowth(signal);
    // The size is taken once, or a search might never catch up with a file that grows.
    const { size } = loader.file;
    if (this.#isAtEnd && this.#place.offset < size) {
      this.#place = this.#lastBlock.place;
      this.caveats.add(this.#lastBlock.caveats, 0, -1);
    }
    this.#isAtEnd = this.#place.offset === size;
    let ahead: Promise<Block[]>[] = [];
    try {
      for (let from = this.#place.offset; this.#place.offset < size; ) {
        while (ahead.length < STRETCHES_AHEAD && from < size) {
          const to = Math.min(size, loader.cellStart(from, STRETCH_CELLS));
          ahead.push(loader.load(from, to, signal));
          // Only the first failure is awaited.
          ahead.at(-1)?.catch(() => {});
          from = to;
        }
        const blocks = await (ahead.shift() as Promise<Block[]>);
        if (this.#indexBytes > INDEX_SHARE * loader.maxBytes) throw this.#tooMany();
        const place = this.#place;
        inheritAlong(blocks, place.lastRecords);
        const parts = partsOf(blocks);
        const found = new Map<Segment, Found>();
        yield { parts, sample: [...parts, ...shared.all.parts], take: ({ segment }, each) => found.set(segment, each) };
        if (this.#place !== place) {
          [ahead, from] = [[], 0];
          continue;
        }
        this.#keep(blocks, found);
        this.#isAtEnd = this.#place.offset === size;
        this.matches.publish();
        onProgress?.({ bytes: this.#place.offset, total: size, count: this.matches.count });
      }
    } finally {
      this.#log.publish();
    }
  }

  restart(): boolean {
    if (this.#place === START) return false;
    this.#place = START;
    this.caveats = new CaveatCounts();
    return true;
  }

  #keep(blocks: readonly Block[], found: ReadonlyMap<Segment, Found>): void {
    // Matches that are being searched for again stay until now, so that a list of them does not blink.
    for (const list of [this.matches, this.surroundings]) {
      const firstStale = list.parts.findLastIndex(({ segment }) => segment.offset < this.#place.offset) + 1;
      const stale = list.splice(firstStale, Infinity);
      if (list === this.surroundings) for (const { segment } of stale) this.#measure(segment, -1);
    }
    const wanted = this.#rowsToKeep(partsOf(blocks), found);
    for (const { from, to, part, lastRecords } of blocks) {
      const { line } = this.#place;
      if (part) {
        const { rows: matches = new Uint32Array(), caveats = {} } = found.get(part.segment) ?? {};
        this.#lastBlock = { place: this.#place, caveats };
        this.caveats.add(caveats);
        this.#log.loader.noteLine(from, line);
        const rows = wanted.get(part.segment) ?? matches;
        if (rows.length > 0) this.#add({ ...part.segment, line }, rows, matches);
      }
      this.#place = { offset: to, line: line + (part?.segment.lineEnds ?? 0), lastRecords };
    }
  }

  /**
   * With `context`, the rows near a match are kept too. So are those near each place where a stretch starts or ends, or
   * where the next may start, since a match on the other side would need them.
   */
  #rowsToKeep(parts: readonly Part[], found: ReadonlyMap<Segment, Found>): Map<Segment, Rows> {
    if (this.#context === 0) return new Map();
    const centres = parts.map((part, at) => {
      const edges = at === parts.length - 1 ? [0, countOf(part) - 1] : at === 0 ? [0] : [];
      return { segment: part.segment, rows: union((found.get(part.segment) as Found).rows, Uint32Array.from(edges)) };
    });
    return new Map(new Order(parts, false).around(centres, this.#context).map((part) => [part.segment, rowsOf(part)]));
  }

  /** Keeps `rows` of a segment from the loader, whose source is an excerpt. `matches` are some of them. */
  #add(loaded: Segment, rows: Rows, matches: Rows): void {
    const excerpt = loaded.source as Excerpt;
    const rangeOf = (row: number): [number, number] => [
      loaded.start + startOf(loaded, row),
      loaded.start + endOf(loaded, row),
    ];
    const hasRoom = this.#textBytes < this.#log.loader.maxBytes;
    const segment = {
      ...keepRows(loaded, rows),
      source: hasRoom ? narrowExcerpt(excerpt, Array.from(rows, rangeOf)) : excerpt.file,
    };
    this.#measure(segment, 1);
    this.surroundings.add({ segment });
    const isMatch = matches.length < rows.length && new Set(matches);
    const kept = isMatch ? rowsOf({ segment }).filter((at) => isMatch.has(rows[at] as number)) : undefined;
    this.matches.add({ segment, rows: kept });
  }

  #measure(segment: Segment, sign: 1 | -1): void {
    const { source } = segment;
    this.#indexBytes += sign * (indexBytesOf(segment) + SEGMENT_OVERHEAD_BYTES);
    if ("runs" in source) this.#textBytes += sign * (source.bytes.length + source.runs.byteLength);
  }

  #share(): string {
    return `the first ${Math.floor((100 * this.#place.offset) / (this.#log.loader.file.size || 1))}%`;
  }

  #tooMany(): StreamError {
    const problem = `${this.matches.count.toLocaleString("en")} rows match in ${this.#share()} of the file, and no more can be kept`;
    return new StreamError("limit", `${problem}. Narrow the query, or open the log with a larger maxBytes.`);
  }
}
