// The worker that a page's streams share, from its start to its end.

import { PROTOCOL } from "../engine/index.js";
import { StreamError } from "../errors.js";
import { FUNCTION, type Rules } from "../options/check.js";
import type { Channel, Report, ToPage, ToWorker } from "./protocol.js";
import { IdleTimer, startWorker } from "./thread.js";

/**
 * Nothing tells a page that a worker has been ended or has crashed. So it is pinged, and is given up after a few
 * pings in silence. They are counted, since a clock would also count the time for which the page was frozen.
 */
const PING_MILLISECONDS = 3000;
const MAX_UNANSWERED_PINGS = 5;

export interface WorkerOptions {
  /** Starts a module worker on `json-sluice-parse-worker.js`, where the page's policy or its bundler needs that done its own way. */
  createWorker?: (() => Worker) | undefined;
  /** Called before any value if no worker could start, so that the calling thread does the work. Throw to end the stream instead. */
  onFallback?: ((reason: Error) => void) | undefined;
}

export const workerRules = (): Rules<WorkerOptions> => ({ createWorker: FUNCTION, onFallback: FUNCTION });

type Listener = (report: Report) => void;

// Bundlers recognise this very expression.
const createDefaultWorker = (): Worker => new Worker(new URL("./script.js", import.meta.url), { type: "module" });

let running: Thread | undefined;

/** Why each way of starting a worker has failed. It is not tried again. */
const failures = new WeakMap<() => Worker, Error>();

class Thread {
  readonly #worker: Worker;
  readonly #listeners = new Map<number, Listener>();
  readonly #idle = new IdleTimer(() => this.#end());
  readonly #pinger: ReturnType<typeof setInterval>;
  #nextId = 0;
  #silences = 0;
  /** Resolves when the worker is ready, or with what kept it from starting. */
  readonly #started: Promise<string | undefined>;
  #onStart: ((problem?: string) => void) | undefined;

  constructor(create: () => Worker) {
    this.#started = new Promise((resolve) => {
      this.#onStart = resolve;
    });
    this.#worker = startWorker<ToPage>(
      create,
      (message) => this.#receive(message),
      (problem) => this.#fail(problem),
    );
    this.#pinger = setInterval(() => this.#ping(), PING_MILLISECONDS);
  }

  /** Rejects if the worker does not start. Nothing is sent before it has, so the work can still be done elsewhere. */
  async connect(listener: Listener): Promise<Channel> {
    this.#idle.stop();
    const id = this.#nextId++;
    this.#listeners.set(id, listener);
    const problem = await this.#started;
    if (problem) throw problem;
    return {
      isToWorker: true,
      send: (order, transfer = []) => {
        if (!this.#listeners.has(id)) return;
        this.#worker.postMessage({ id, order } satisfies ToWorker, transfer);
        if (order === "cancel") this.#listeners.delete(id);
        if (this.#listeners.size === 0) this.#idle.start();
      },
    };
  }

  #receive(message: ToPage): void {
    this.#silences = 0;
    if ("report" in message) {
      this.#listeners.get(message.id)?.(message.report);
    } else if (message.protocol === PROTOCOL) {
      this.#onStart?.();
      this.#onStart = undefined;
    } else {
      this.#fail("its script is not json-sluice-parse-worker.js of this version");
    }
  }

  #ping(): void {
    if (++this.#silences > MAX_UNANSWERED_PINGS) this.#fail("it does not answer");
    else this.#worker.postMessage("ping" satisfies ToWorker);
  }

  #fail(problem: string): void {
    const listeners = [...this.#listeners.values()];
    this.#end();
    if (this.#onStart) return void this.#onStart(problem);
    const message = `The worker stopped in the middle of the stream: ${problem}. Read the source again.`;
    const ending = { thrown: new StreamError("worker", message) };
    for (const listener of listeners) listener({ parcel: { items: [], ending } });
  }

  #end(): void {
    if (running === this) running = undefined;
    this.#listeners.clear();
    this.#idle.stop();
    clearInterval(this.#pinger);
    this.#worker.terminate();
  }
}

/** A channel to the shared worker or, if none can start, to the same work on this thread. */
export async function connect(options: WorkerOptions, listener: Listener): Promise<Channel> {
  const { createWorker = createDefaultWorker, onFallback } = options;
  let reason = running ? undefined : failures.get(createWorker);
  if (!reason) {
    try {
      running ??= new Thread(createWorker);
      return await running.connect(listener);
    } catch (problem) {
      reason = new StreamError("worker", `No worker could start: ${problem}.`);
    }
  }
  onFallback?.(reason);
  const { connectHere } = await import("./fallback.js");
  // Only now, since on a page that is offline neither script loads, and a later stream should try again.
  failures.set(createWorker, reason);
  return connectHere(listener);
}
