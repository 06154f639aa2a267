// A pump's values as a ReadableStream.
//
// A native TransformStream drops its queue when it errors, and browsers do not tell it of a cancellation. This stream
// pulls only when its queue is empty, so an error comes after every value before it.
//
// A value costs more to pass through a stream than to parse. So the stream has an async iterator of its own, which holds
// a real reader and takes a shortcut: a value that the pump has at hand, and that nothing is queued before, is handed
// over directly. Every wait, end, error and cancellation still goes through the reader, so the platform's rules stay the
// platform's. tests/support/iterator-scripts.js holds it to the platform's own iterator.

import { ignore } from "./chunks.js";
import type { Pump } from "./pump.js";

type Values<T> = Pick<Pump<never, T>, "next" | "nextAtHand" | "takeAtHand" | "return">;

/** What the platform's async iterators inherit, such as `Symbol.asyncDispose`. No global names it yet. */
const asyncIteratorPrototype = (): object =>
  Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype));

export class PumpOutput<T> {
  readonly readable: ReadableStream<T>;
  readonly #values: Values<T>;
  #controller!: ReadableStreamDefaultController<T>;
  #isCancelled = false;
  /** The stream's own iterator holds the lock. */
  #isIterated = false;

  constructor(values: Values<T>) {
    this.#values = values;
    this.readable = new ReadableStream<T>(
      {
        start: (controller) => {
          this.#controller = controller;
        },
        pull: () => this.#pull(),
        cancel: async (reason) => {
          this.#isCancelled = true;
          await values.return(reason);
        },
      },
      { highWaterMark: 0 },
    );
    const value = (options?: ReadableStreamIteratorOptions) => this.#iterate(options?.preventCancel);
    const method = { value, writable: true, configurable: true };
    Object.defineProperties(this.readable, { values: method, [Symbol.asyncIterator]: method });
  }

  /** Fails the stream at once, and drops what is queued. */
  error(reason: unknown): void {
    this.#controller.error(reason);
  }

  async #pull(): Promise<void> {
    const result = await this.#values.next();
    if (this.#isCancelled) return;
    if (result.done) return this.#controller.close();
    // A pull costs far more than a value, so it hands a reader several. Not many: Node.js reads a long queue slowly.
    const following = this.#isIterated ? [] : this.#values.takeAtHand();
    for (const value of [result.value, ...following]) this.#controller.enqueue(value);
  }

  #iterate(preventCancel: boolean | undefined): AsyncIterableIterator<T> {
    const values = this.#values;
    const reader = this.readable.getReader();
    this.#isIterated = true;
    let isFinished = false;
    /** The last read left the stream's queue empty, so the pump's next value is the stream's. */
    let isCaughtUp = false;
    /** As on the platform, each call waits for those before it. */
    let pendingCalls = 0;
    let lastCall: Promise<unknown> | undefined;

    const finish = (): void => {
      isFinished = true;
      isCaughtUp = false;
      this.#isIterated = false;
      reader.releaseLock();
    };

    const read = async (): Promise<IteratorResult<T>> => {
      if (isFinished) return { value: undefined, done: true };
      try {
        const result = await reader.read();
        isCaughtUp = this.#controller.desiredSize === 0;
        if (result.done) finish();
        return result as IteratorResult<T>;
      } catch (error) {
        finish();
        throw error;
      }
    };

    const leave = async (value: unknown): Promise<IteratorResult<T>> => {
      if (!isFinished) {
        const cancelling = preventCancel ? undefined : reader.cancel(value);
        finish();
        await cancelling;
      }
      return { value, done: true };
    };

    const inTurn = (call: () => Promise<IteratorResult<T>>): Promise<IteratorResult<T>> => {
      const result = pendingCalls++ === 0 ? call() : (lastCall as Promise<unknown>).then(call);
      const settled = result.finally(() => pendingCalls--);
      lastCall = result.then(ignore, ignore);
      return settled;
    };

    return Object.assign(Object.create(asyncIteratorPrototype()), {
      next(): Promise<IteratorResult<T>> {
        const result = isCaughtUp && pendingCalls === 0 && values.nextAtHand();
        return result ? Promise.resolve(result) : inTurn(read);
      },
      return: (value?: unknown) => inTurn(() => leave(value)),
      [Symbol.asyncIterator]() {
        return this;
      },
    });
  }
}
