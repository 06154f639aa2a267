// The rows of a remote file that cannot be read by Range. A download fills them, and a move waits for it.

import { type Failure, StreamError } from "../../errors.js";
import type { AwaitMore } from "../query/list-scope.js";
import type { Shared } from "../shared.js";
import type { LogOptions, Move } from "../types.js";
import type { Order } from "./order.js";
import { Store } from "./store.js";

type Signal = AbortSignal | undefined;

export class DownloadedRows {
  readonly isRanged = false;
  readonly shared: Shared;
  readonly #store: Store;
  readonly #reason: string;
  /** Called when rows have come, and when the download has ended. */
  readonly #waiters = new Set<() => void>();
  #isComplete = false;
  #failure: Failure | undefined;

  /** `reason` completes "The file is downloaded whole, since". */
  constructor(response: Response, reason: string, options: LogOptions) {
    this.#store = new Store(options);
    this.shared = this.#store.shared;
    this.#reason = reason;
    this.shared.all.subscribe(() => this.#wake());
    void this.#download(response);
  }

  get size(): number {
    return this.#store.progress.total;
  }

  get loaded(): { start: number; end: number } {
    return { start: 0, end: this.#store.progress.bytes };
  }

  get hasLater(): boolean {
    return !this.#isComplete;
  }

  get notes(): string[] {
    const notes = [`The file is downloaded whole, and cannot be followed, since ${this.#reason}.`];
    if (this.#store.dropped > 0)
      notes.push("The first rows have been dropped, and no filter finds them. Raise maxBytes.");
    return notes;
  }

  /** A search goes on until the download has ended, since it stands for the whole file. */
  readonly awaitMore: AwaitMore = async (last, signal) => {
    const hasMore = (): boolean => this.shared.all.parts.at(-1) !== last;
    await this.#until(hasMore, signal);
    return hasMore();
  };

  async loadEarlier(): Promise<Move> {
    return { added: 0, dropped: 0 };
  }

  async loadLater(signal: Signal): Promise<Move> {
    const [count, dropped] = [this.shared.all.count, this.#store.dropped];
    await this.#until(() => false, signal);
    const lost = this.#store.dropped - dropped;
    return { added: this.shared.all.count + lost - count, dropped: lost };
  }

  async seekOffset(offset: number, signal: Signal): Promise<number> {
    const { all } = this.shared;
    await this.#until(() => all.order(false).placeOfOffset(offset) < all.count, signal);
    return all.order(false).placeOfOffset(offset);
  }

  async seekTime(time: number, signal: Signal): Promise<number> {
    const { all, reading } = this.shared;
    if (!reading.layout) throw new TypeError('In a file that is downloaded whole, seekTime() needs layout: "auto".');
    // If the newest row is first, a nearer one may be still to come.
    const isFound = (order: Order): boolean => order.placeOfTime(time) < order.count && !order.isNewestFirst;
    await this.#until(() => isFound(all.order(false)), signal);
    return all.order(false).placeOfTime(time);
  }

  async follow(): Promise<void> {
    const advice = "Open it again for its new rows, or serve it as uncompressed lines, with Range";
    throw new StreamError("format", `The log cannot be followed, since ${this.#reason}. ${advice}.`);
  }

  async #download(response: Response): Promise<void> {
    try {
      await this.#store.read(response);
      this.#isComplete = true;
    } catch (error) {
      this.#failure = { error };
    }
    this.#wake();
  }

  #wake(): void {
    for (const waiter of this.#waiters) waiter();
  }

  /** Waits until `isReady` or the download is complete, and throws if the download fails before that. */
  async #until(isReady: () => boolean, signal: Signal): Promise<void> {
    signal?.throwIfAborted();
    while (!this.#isComplete && !isReady()) {
      if (this.#failure) throw this.#failure.error;
      let wake = (): void => {};
      await new Promise<void>((resolve) => {
        wake = () => resolve();
        this.#waiters.add(wake);
        signal?.addEventListener("abort", wake);
      });
      this.#waiters.delete(wake);
      signal?.removeEventListener("abort", wake);
      signal?.throwIfAborted();
    }
  }
}
