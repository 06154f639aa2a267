// Stopping work, and ordering it.

/**
 * Runs `work` with a signal that aborts when any of `signals` does, and when the work ends, which stops any request that
 * it has left behind. `AbortSignal.any` is newer than the browsers that the package supports.
 */
export async function withSignals<T>(
  signals: readonly (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = ({ target }: Event): void => controller.abort((target as AbortSignal).reason);
  for (const signal of signals) signal?.throwIfAborted();
  for (const signal of signals) signal?.addEventListener("abort", abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of signals) signal?.removeEventListener("abort", abort);
    controller.abort();
  }
}

/** Runs steps one after another, whether or not those before have failed. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  /** `step` is as in `withSignals`. An abort ends the wait too, since the step before may be a filter of gigabytes. */
  take<T>(signals: readonly (AbortSignal | undefined)[], step: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const inTurn = (signal: AbortSignal): Promise<T> =>
      new Promise((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason));
        this.#last = this.#last
          .then(() => signal.throwIfAborted())
          .then(() => step(signal))
          .then(resolve, reject);
      });
    return withSignals(signals, inTurn);
  }
}
