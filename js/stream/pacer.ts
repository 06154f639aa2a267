// Keeps a reader from holding the thread.
//
// A Blob, a cached response or one large chunk is read in microtasks alone, and those let no timer, input or paint run.
// Whether the event loop has turned cannot be asked, so the pacer posts a task and sees whether it has run. A stream
// that waits for the network turns the loop by itself, and never pauses here.

import { isWorkerd, nextTask } from "../next-task.js";

export const DEFAULT_YIELD_EVERY = 10;

/** Reading the clock costs as much as delivering a value, so it is read about this often, in milliseconds. */
const CHECK_INTERVAL = 1;
/** Bounds how long a consumer that suddenly slows down goes unnoticed. */
const MAX_STEPS_PER_CHECK = 32;

/** Counts the steps of a reader's work, such as a value delivered or a slice read, and says when it must pause. */
export class Pacer {
  /** Half of the time passes before the task is posted, and half after. */
  readonly #halfPeriod: number;
  /** The milliseconds to count when the clock has not moved. */
  readonly #unseenInterval = isWorkerd() ? CHECK_INTERVAL / 2 : 0;
  #stepsLeft = 1;
  #stepsPerCheck = 1;
  #checkedAt = performance.now();
  /** Milliseconds since the task ran or, while one is waiting, since it was posted. */
  #elapsed = 0;
  #task: Promise<void> | undefined;

  constructor(yieldEvery = DEFAULT_YIELD_EVERY) {
    this.#halfPeriod = yieldEvery / 2;
  }

  /** Counts a step. Returns what to wait for before taking it, if it is time to pause. */
  step(): Promise<void> | undefined {
    return --this.#stepsLeft > 0 ? undefined : this.#check();
  }

  /** Counts as many of `wanted` steps as need no look at the clock, and returns how many that is. */
  stepMany(wanted: number): number {
    const granted = Math.max(0, Math.min(wanted, this.#stepsLeft - 1));
    this.#stepsLeft -= granted;
    return granted;
  }

  #check(): Promise<void> | undefined {
    const now = performance.now();
    const interval = now - this.#checkedAt || this.#unseenInterval;
    const fitting = Math.floor((this.#stepsPerCheck * CHECK_INTERVAL) / interval);
    this.#stepsPerCheck = Math.max(1, Math.min(fitting, 2 * this.#stepsPerCheck, MAX_STEPS_PER_CHECK));
    this.#stepsLeft = this.#stepsPerCheck;
    this.#checkedAt = now;
    // A test's fake clock may go back.
    this.#elapsed += Math.max(0, interval);
    if (this.#elapsed < this.#halfPeriod) return undefined;
    if (this.#task) return this.#task;
    this.#elapsed = 0;
    this.#task = nextTask().then(() => {
      this.#task = undefined;
      this.#elapsed = 0;
      this.#checkedAt = performance.now();
    });
    return undefined;
  }
}
