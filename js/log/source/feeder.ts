// Unpacks a source's chunks, and gathers them into pieces that are worth indexing.

import { joinBytes } from "../../join-bytes.js";
import { Pacer } from "../../stream/pacer.js";
import { GZIP_MARK_BYTES, isGzip } from "../index/reading.js";
import { copyOf, joinPieces, LF, type Piece } from "./bytes.js";
import { Gunzip } from "./gunzip.js";

/** Workers index this much while the next is being gathered. */
const GATHERED_BYTES = 8 * 2 ** 20;
/** The rows of a slow source wait no longer than this. */
const GATHER_MILLISECONDS = 50;
/** Unpacked at a time, so that neither the output nor the task grows large. */
const PACKED_BYTES = 32 * 1024;

/** Hands pieces on, one at a time. A slow index or a pause holds them back, and then the source: none is lost. */
export class Feeder {
  readonly #add: (piece: Piece, isLast: boolean) => Promise<void>;
  readonly #pacer: Pacer;
  readonly #failure = new AbortController();
  #waiting: Uint8Array<ArrayBuffer>[] = [];
  #waitingBytes = 0;
  /** The line ends in the first so many of the waiting chunks. They are counted only when asked for. */
  #counted = { chunks: 0, lines: 0 };
  #lastByte = LF;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #adding: Promise<void> = Promise.resolve();
  #pause: { ended: Promise<void>; end(): void } | undefined;

  constructor(add: (piece: Piece, isLast: boolean) => Promise<void>, yieldEvery: number | undefined) {
    this.#add = add;
    this.#pacer = new Pacer(yieldEvery);
  }

  /** Aborted when a piece could not be added, so that the source is not read on in vain. */
  get failed(): AbortSignal {
    return this.#failure.signal;
  }

  get isPaused(): boolean {
    return this.#pause !== undefined;
  }

  /** So much is held back that the source is no longer read. */
  get isFull(): boolean {
    return this.#waitingBytes >= GATHERED_BYTES;
  }

  get waitingLines(): number {
    const counted = this.#counted;
    for (const chunk of this.#waiting.slice(counted.chunks)) {
      for (let at = chunk.indexOf(LF); at >= 0; at = chunk.indexOf(LF, at + 1)) counted.lines++;
    }
    counted.chunks = this.#waiting.length;
    return counted.lines;
  }

  setPaused(isPaused: boolean): void {
    if (isPaused === this.isPaused) return;
    this.#pause?.end();
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    this.#pause = isPaused ? { ended, end } : undefined;
  }

  /** Reads `chunks` to their end, and unpacks them if they start as gzip does. `onChunk` sees each as it came. */
  async pour(
    chunks: AsyncIterable<Uint8Array>,
    signal: AbortSignal,
    onChunk: (chunk: Uint8Array) => void,
  ): Promise<void> {
    let sink: Pick<Gunzip, "push" | "end"> | undefined;
    let head = new Uint8Array();
    for await (const given of chunks) {
      let chunk = copyOf(given);
      onChunk(chunk);
      if (!sink) {
        chunk = head = joinBytes([head, chunk]);
        if (head.length < GZIP_MARK_BYTES) continue;
        const push = (bytes: Uint8Array<ArrayBuffer>): void => this.#push(bytes);
        sink = isGzip(head) ? new Gunzip(push) : { push, end: () => {} };
      }
      const step = sink instanceof Gunzip ? PACKED_BYTES : chunk.length;
      for (let at = 0; at < chunk.length; at += step) {
        signal.throwIfAborted();
        sink.push(chunk.subarray(at, at + step));
        if (this.isFull) await this.#makeRoom();
        await this.#pacer.step();
      }
    }
    if (sink) sink.end();
    else this.#push(head);
  }

  /** Ends a line that a broken connection has left unfinished, so that it is not joined to the next one's first. */
  endLine(): void {
    if (this.#lastByte !== LF) this.#push(Uint8Array.of(LF));
  }

  /** Resolves when all that has come has been added. */
  flush(isLast = false): Promise<void> {
    clearTimeout(this.#timer);
    // The chunks are taken only once the last ones have been indexed, so that a slow index slows the source.
    this.#adding = this.#adding.then(() => this.#pause?.ended).then(() => this.#add(this.#take(), isLast));
    this.#adding.catch((error: unknown) => this.#failure.abort(error));
    return this.#adding;
  }

  #push(bytes: Uint8Array<ArrayBuffer>): void {
    this.#waiting.push(bytes);
    this.#waitingBytes += bytes.length;
    this.#lastByte = bytes.at(-1) ?? this.#lastByte;
    this.#timer ??= setTimeout(() => this.flush(), GATHER_MILLISECONDS);
  }

  /** Resolves when the waiting chunks are about to be indexed, so that the next can be gathered meanwhile. */
  async #makeRoom(): Promise<void> {
    await this.#adding;
    this.flush();
    await this.#pause?.ended;
  }

  #take(): Piece {
    const piece = joinPieces(this.#waiting);
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#waiting = [];
    this.#waitingBytes = 0;
    this.#counted = { chunks: 0, lines: 0 };
    return piece;
  }
}
