import { abortReason } from "../abort.js";
import { type Failure, StreamError } from "../errors.js";
import type { SourceOptions } from "../options/types.js";
import { Pacer } from "./pacer.js";
import type { Label, Stage } from "./stage.js";

/** Where a source puts what it gets. It answers each `request` with one call of `give`, `end` or `fail`. */
export interface Receiver<In> {
  /** A chunk need hold only until the next request. */
  readonly borrowsChunks?: boolean | undefined;
  label(label: Label): void;
  give(input: In): void;
  end(): void;
  fail(error: unknown): void;
}

export interface OpenSource {
  request(): void;
  /** Called once, when the stream is over for any reason. It must not throw. */
  cancel(reason: unknown): void;
  /** A failure already under way, which says more than a timeout would. */
  knownFailure?(): unknown;
}

/** An async iterator. Leaving a `for await` loop over it cancels the source. */
export interface ValueIterator<T> extends AsyncIterableIterator<T> {
  next(): Promise<IteratorResult<T, undefined>>;
  return(): Promise<IteratorResult<T, undefined>>;
}

interface Waiter<T> {
  resolve(result: IteratorResult<T, undefined>): void;
  reject(error: unknown): void;
}

/** Longer delays overflow `setTimeout`, and fire at once. */
export const MAX_DELAY = 2 ** 31 - 1;

/** An empty chunk is no sign of life. */
const isEmptyChunk = (input: unknown): boolean => input === "" || (input as ArrayBuffer | undefined)?.byteLength === 0;

/**
 * Pulls input from a source through a stage, only while a reader is waiting.
 *
 * It is written by hand because an async generator costs several times as much for each value, and cannot be
 * interrupted while it waits.
 */
export class Pump<In, Out> implements ValueIterator<Out>, Receiver<In> {
  readonly #stage: Stage<In, Out>;
  readonly #pacer: Pacer;
  readonly #source: OpenSource;
  readonly #signal: AbortSignal | undefined;
  readonly #idleTimeout: number | undefined;
  #values: Out[] = [];
  #taken = 0;
  readonly #waiters: Waiter<Out>[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** The source owes an answer to a request. */
  #isAwaitingInput = false;
  /** The pacer has called a pause, and no reader is answered until it is over. */
  #isPaused = false;
  #isOver = false;
  #label: Label = {};
  /** What the next reader is to be told. */
  #failure: Failure | undefined;
  readonly #onAbort = (): void => this.fail(abortReason(this.#signal as AbortSignal));

  constructor(stage: Stage<In, Out>, open: (receiver: Receiver<In>) => OpenSource, options: SourceOptions) {
    const { signal, idleTimeout, yieldEvery } = options;
    this.#stage = stage;
    stage.onWake?.(() => this.#serve());
    this.#pacer = new Pacer(yieldEvery);
    this.#signal = signal;
    this.#idleTimeout = idleTimeout;
    this.#source = open(this);
    if (signal?.aborted) this.#onAbort();
    else signal?.addEventListener("abort", this.#onAbort);
  }

  /** For `readChat`, which must know of a `[DONE]` that its source has consumed. */
  get hasSeenEndMarker(): boolean {
    return this.#stage.hasSeenEndMarker === true;
  }

  /** For `readChat`, to which a 204 means that there is nothing to resume. */
  get hasNoContent(): boolean {
    return this.#stage.hasNoContent ?? this.#label.hasNoContent === true;
  }

  get borrowsChunks(): boolean | undefined {
    return this.#stage.borrowsChunks;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  /** The next value, if it needs neither input nor a pause. An end or a failure is left for `next`. */
  nextAtHand(): IteratorYieldResult<Out> | undefined {
    if (this.#waiters.length > 0 || this.#mustPause()) return undefined;
    if (this.#taken === this.#values.length && !this.#isOver) this.#refill();
    if (this.#taken >= this.#values.length) return undefined;
    return { value: this.#values[this.#taken++] as Out, done: false };
  }

  next(): Promise<IteratorResult<Out, undefined>> {
    if (this.#taken < this.#values.length && this.#waiters.length === 0 && !this.#mustPause()) {
      return Promise.resolve({ value: this.#values[this.#taken++] as Out, done: false });
    }
    return new Promise((resolve, reject) => {
      if (this.#waiters.push({ resolve, reject }) === 1) this.#serve();
    });
  }

  /** The values that follow the last one, as far as they need neither input nor a pause. */
  takeAtHand(): Out[] {
    const start = this.#taken;
    this.#taken += this.#pacer.stepMany(this.#values.length - start);
    return this.#values.slice(start, this.#taken);
  }

  return(reason?: unknown): Promise<IteratorResult<Out, undefined>> {
    this.#stop(undefined, reason);
    this.#failure = undefined;
    this.#values = [];
    this.#serve();
    return Promise.resolve({ value: undefined, done: true });
  }

  label(label: Label): void {
    this.#label = label;
    this.#stage.label?.(label);
    if (this.#timer) this.#restartTimer();
  }

  give(input: In): void {
    if (this.#isOver) return;
    this.#isAwaitingInput = false;
    try {
      this.#stage.feed(input);
      if (this.#timer && !isEmptyChunk(input)) this.#stopTimer();
    } catch (error) {
      this.#stop({ error }, error);
    }
    this.#serve();
  }

  end(): void {
    if (this.#isOver) return;
    this.#isAwaitingInput = false;
    this.#stopTimer();
    this.#stage.end();
    this.#serve();
  }

  fail(error: unknown): void {
    // What the stage holds back came before the failure. Only an abort does not wait for it.
    const held = this.#isOver || this.#signal?.aborted ? undefined : this.#stage.takeHeld?.();
    this.#stop({ error }, error);
    if (held) {
      this.#values = held;
      this.#taken = 0;
    }
    this.#serve();
  }

  /** Answers the waiting readers, until none is left or the source must be asked. */
  #serve(): void {
    const waiters = this.#waiters;
    while (waiters.length > 0 && (this.#isOver || !this.#mustPause())) {
      if (this.#taken < this.#values.length) {
        waiters.shift()?.resolve({ value: this.#values[this.#taken++] as Out, done: false });
      } else if (this.#failure) {
        waiters.shift()?.reject(this.#failure.error);
        this.#failure = undefined;
      } else if (this.#isOver) {
        waiters.shift()?.resolve({ value: undefined, done: true });
      } else if (!this.#refill()) {
        this.#request();
        return;
      }
    }
  }

  #mustPause(): boolean {
    if (this.#isPaused) return true;
    const pause = this.#pacer.step();
    if (!pause) return false;
    this.#isPaused = true;
    pause.then(() => {
      this.#isPaused = false;
      this.#serve();
    });
    return true;
  }

  #request(): void {
    if (this.#isAwaitingInput) return;
    this.#isAwaitingInput = true;
    if (this.#idleTimeout && !this.#timer) this.#restartTimer();
    this.#source.request();
  }

  /** Takes the stage's next values, its end or its failure. Returns false if it needs input. */
  #refill(): boolean {
    try {
      const values = this.#stage.take();
      // A callback inside `take` may have aborted.
      if (this.#isOver) return true;
      if (values) {
        this.#values = values;
        this.#taken = 0;
      } else if (this.#stage.isFinished) {
        this.#stop(undefined, undefined);
      } else {
        return false;
      }
    } catch (error) {
      this.#stop({ error }, error);
    }
    return true;
  }

  #restartTimer(): void {
    const delay = this.#idleTimeout as number;
    const message = `No data came for ${delay} ms. Check the server, or raise idleTimeout.`;
    clearTimeout(this.#timer);
    const expire = (): void => this.fail(this.#source.knownFailure?.() ?? new StreamError("timeout", message));
    this.#timer = setTimeout(expire, Math.min(delay, MAX_DELAY));
  }

  #stopTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #stop(failure: Failure | undefined, reason: unknown): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#failure = failure;
    this.#values = [];
    this.#stopTimer();
    this.#signal?.removeEventListener("abort", this.#onAbort);
    this.#stage.close();
    this.#source.cancel(reason);
  }
}
