// Hooks that keep something worked out from a view's rows, as the rows change.

import { useEffect, useState } from "preact/hooks";
import { sleep } from "../../fetch/backoff.js";
import type { LogView } from "../../log/index.js";
import { collectFields } from "../rows.js";
import { coalesce, isAbort } from "../state/coalesce.js";
import { readRows } from "../state/large-rows.js";

/** A live log changes all the time, and a search finds more all the time. */
const REST_MILLISECONDS = 500;
const SAMPLES = 5;
const SAMPLE_ROWS = 40;

export interface Derived<T> {
  value?: T | undefined;
  failure?: unknown;
  /** The view has changed since `value` was worked out. */
  isStale: boolean;
}

/** Runs `work` now and after the view's changes, for as long as `work` is the same function. */
export function useDerived<T>(
  view: LogView | undefined,
  work: (view: LogView, signal: AbortSignal) => Promise<T>,
): Derived<T> {
  const [result, setResult] = useState<Derived<T> & { view?: LogView; work?: unknown }>({ isStale: true });
  useEffect(() => {
    if (!view) return;
    const controller = new AbortController();
    const { signal } = controller;
    let isStale = false;
    const run = coalesce(
      async () => {
        signal.throwIfAborted();
        isStale = false;
        const value = await work(view, signal);
        signal.throwIfAborted();
        setResult({ view, work, value, isStale });
        // An empty view costs nothing to look at, and its first rows are what the user waits for.
        if (view.count > 0) await sleep(REST_MILLISECONDS, signal);
      },
      (failure) => isAbort(failure) || setResult({ view, work, failure, isStale: false }),
    );
    const stop = view.subscribe(() => {
      if (!isStale) setResult((last) => ({ ...last, isStale: true }));
      isStale = true;
      run();
    });
    run();
    return () => {
      controller.abort();
      stop();
    };
  }, [view, work]);
  return result.view === view && result.work === work ? result : { value: result.value, isStale: true };
}

/** The names of the fields in some rows from all over a view, and in those that were looked at before. */
export function useFields(view: LogView | undefined): readonly string[] {
  const [sample] = useState(() => {
    const fields = new Set<string>();
    return async (shown: LogView): Promise<string[]> => {
      for (let at = 0; at < SAMPLES; at++) {
        const start = Math.floor((Math.max(0, shown.count - SAMPLE_ROWS) * at) / (SAMPLES - 1));
        collectFields(await readRows(shown, start, start + SAMPLE_ROWS), fields);
      }
      return [...fields].sort((one, other) => one.localeCompare(other));
    };
  });
  return useDerived(view, sample).value ?? [];
}
