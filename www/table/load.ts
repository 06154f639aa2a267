// One load of the rows, and what a visitor feels of it.

import { sleep } from "../shared/sleep.js";
import { prepareBody } from "./body.js";
import { FILTERS, METHODS, type MethodId } from "./methods.js";
import { Store } from "./store.js";

export interface Choice {
  method: MethodId;
  rows: number;
  filter: keyof typeof FILTERS;
}

/** In milliseconds. The first and the last row count once a frame shows them. */
export interface Timings {
  firstRow: number;
  freeze: number;
  total: number;
}

/** Browsers run a repeating timer no more often than this. */
const TICK_MILLISECONDS = 4;
/** Between the first row and the last. Drawing in every frame would cost about as much as reading does. */
const DRAWING_MILLISECONDS = 80;
/** Lets the page show that it is empty, and let go of the rows before. */
const SETTLING_MILLISECONDS = 200;

const nextFrame = (): Promise<unknown> => new Promise(requestAnimationFrame);

export class Load {
  stage: "preparing" | "reading" | "done" | "cancelled" | "failed" = "preparing";
  readonly store = new Store();
  /** The share of the bytes that has been read, where the method can tell. */
  progress: number | undefined;
  /** Absent if the tab was hidden meanwhile, which stops frames and slows timers. */
  timings: Timings | undefined;
  error: unknown;
  readonly #controller = new AbortController();

  constructor(readonly choice: Choice) {}

  get isActive(): boolean {
    return this.stage === "preparing" || this.stage === "reading";
  }

  cancel(): void {
    this.#controller.abort();
  }

  /** Calls `draw` now and then while rows are being read. */
  async run(draw: () => void): Promise<void> {
    const { signal } = this.#controller;
    const { format, read } = METHODS[this.choice.method];
    try {
      const { source, bytes } = await prepareBody({ rows: this.choice.rows, format }, signal);
      await sleep(SETTLING_MILLISECONDS);
      signal.throwIfAborted();
      this.stage = "reading";
      const onProgress = (progress: { bytes: number }): void => {
        this.progress = progress.bytes / bytes;
      };
      const job = { source, filter: FILTERS[this.choice.filter], signal, store: this.store, onProgress };
      this.timings = await this.#watch(() => read(job), draw);
      this.stage = "done";
    } catch (error) {
      this.stage = signal.aborted ? "cancelled" : "failed";
      this.error = error;
    }
  }

  /** A freeze is the wait between two ticks of a timer, whatever held the page up: parsing, drawing or collecting garbage. */
  async #watch(read: () => Promise<void>, draw: () => void): Promise<Timings | undefined> {
    let wasHidden = document.hidden;
    const noteHiding = (): void => {
      wasHidden = true;
    };
    document.addEventListener("visibilitychange", noteHiding);

    const start = performance.now();
    let lastTick = start;
    let freeze = 0;
    const tick = (): void => {
      const now = performance.now();
      freeze = Math.max(freeze, now - lastTick);
      lastTick = now;
    };
    const timer = setInterval(tick, TICK_MILLISECONDS);

    let isReading = true;
    let firstRow: number | undefined;
    let lastDrawn = start;
    const drawFrames = async (): Promise<void> => {
      while (isReading) {
        await nextFrame();
        const isDue = firstRow === undefined || performance.now() - lastDrawn >= DRAWING_MILLISECONDS;
        if (isReading && !isDue) continue;
        draw();
        lastDrawn = performance.now();
        if (this.store.length > 0) firstRow ??= performance.now() - start;
      }
    };
    const frames = drawFrames();
    try {
      await read();
    } finally {
      isReading = false;
      await frames;
      tick();
      clearInterval(timer);
      document.removeEventListener("visibilitychange", noteHiding);
    }
    const total = lastTick - start;
    return wasHidden ? undefined : { firstRow: firstRow ?? total, freeze, total };
  }
}
