import { type Chunk, isChunk, toBytes } from "../chunk.js";
import { nextTask } from "../next-task.js";
import type { OpenSource, Receiver } from "./pump.js";

/** Copying this much takes a few milliseconds. */
const PIECE_BYTES = 4 * 2 ** 20;

/** Copies a huge chunk, with a turn of the event loop between its pieces. */
async function copyInPieces(bytes: Uint8Array): Promise<Uint8Array[]> {
  const pieces: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    if (at > 0) await nextTask();
    // Not `slice`, which does not copy a Node.js Buffer.
    pieces.push(new Uint8Array(bytes.subarray(at, at + PIECE_BYTES)));
  }
  return pieces;
}

/** A WritableStream as a source. A write stays pending until the receiver asks for it, which is the backpressure. */
export class WritableSource implements OpenSource {
  readonly writable: WritableStream<Chunk>;
  readonly #receiver: Receiver<Chunk>;
  #controller!: WritableStreamDefaultController;
  #isRequested = false;
  /** What the writer has given, waiting for requests. */
  readonly #offers: (() => void)[] = [];
  #rejectWrite: ((reason: unknown) => void) | undefined;
  /** Holds the chunk that the receiver is reading. */
  #buffer = new Uint8Array(0);

  constructor(receiver: Receiver<Chunk>) {
    this.#receiver = receiver;
    this.writable = new WritableStream<Chunk>({
      start: (controller) => {
        this.#controller = controller;
      },
      write: (chunk) =>
        new Promise((resolve, reject) => {
          this.#rejectWrite = reject;
          this.#write(chunk, resolve).catch(reject);
        }),
      close: () => this.#offer(() => receiver.end()),
      abort: (reason) => this.#offer(() => receiver.fail(reason)),
    });
  }

  /** A writer may reuse its buffer once its write has resolved, maybe before the bytes are read. So they are copied. */
  async #write(chunk: Chunk, resolve: () => void): Promise<void> {
    const accept = (ownChunk: Chunk): void => {
      resolve();
      this.#receiver.give(ownChunk);
    };
    const bytes = typeof chunk !== "string" && isChunk(chunk) ? toBytes(chunk) : undefined;
    if (!bytes) this.#offer(() => accept(chunk));
    else if (bytes.length <= PIECE_BYTES) this.#offer(() => accept(this.#copyToBuffer(bytes)));
    else for (const piece of await copyInPieces(bytes)) this.#offer(() => accept(piece));
  }

  /**
   * Call only in answer to a request, which shows that the last chunk has been read. A new buffer for each chunk would
   * cost about as much as parsing it.
   */
  #copyToBuffer(bytes: Uint8Array): Uint8Array {
    // The chunks of a fetch grow by degrees, so there is room to spare.
    if (this.#buffer.length < bytes.length) this.#buffer = new Uint8Array(Math.min(2 * bytes.length, PIECE_BYTES));
    this.#buffer.set(bytes);
    return this.#buffer.subarray(0, bytes.length);
  }

  #offer(offer: () => void): void {
    this.#offers.push(offer);
    if (this.#isRequested) this.request();
  }

  request(): void {
    const offer = this.#offers.shift();
    this.#isRequested = !offer;
    offer?.();
  }

  /** Erroring the writable side is what makes a pipe cancel its source. */
  cancel(reason: unknown = new TypeError("The stream has ended.")): void {
    this.#controller.error(reason);
    this.#rejectWrite?.(reason);
  }
}
