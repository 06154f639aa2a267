// Runs tasks in workers, which start when there is work and end when idle, or here if there can be none.

import { logEngine } from "../engine/log.js";
import { Pacer } from "../stream/pacer.js";
import { errorFrom, IdleTimer, startWorker } from "../worker/thread.js";
import { withSignals } from "./signals.js";
import { isRemoteFile, type Read, readBytes } from "./source/bytes.js";
import {
  type Batch,
  type Input,
  type Instruction,
  type Output,
  planBatches,
  type Reply,
  runBatch,
  stretchOf,
  type TaskName,
} from "./tasks.js";
import type { LogOptions } from "./types.js";

/** While one batch waits for its bytes, the worker runs the other. */
const JOBS_PER_WORKER = 2;
/** Work on fewer bytes is done sooner than a worker could start. */
const SMALL_BYTES = 256 * 1024;

/** One task for each of many segments. */
export interface Series<Name extends TaskName> {
  name: Name;
  inputs: readonly Input<Name>[];
  /** Tells which inputs need no task. They take their turn with no output. */
  isDone?: (input: Input<Name>) => boolean;
  signals: readonly (AbortSignal | undefined)[];
  /** It runs a user's regular expression, which only the end of its worker can stop. */
  mayHang?: boolean;
  /** Posting the index to a worker would take longer than the task does. */
  readsOnlyIndex?: boolean;
  /** Asked after each output, and ends the series early. */
  isOver?: () => boolean;
}

interface Job extends Batch {
  bytes: number;
  mayHang: boolean;
  signal: AbortSignal;
  resolve(outputs: unknown[]): void;
  reject(error: unknown): void;
}

/** A worker, and the jobs that it has been given. */
interface Member {
  worker: Worker;
  jobs: Map<number, Job>;
}

export class Pool {
  /** For all the work of a log that is done on the calling thread. */
  readonly yieldEvery: number | undefined;
  /** A worker has failed, and its work has been done on the calling thread. */
  hasLostWorker = false;
  /** Renews the settings of the requests for a remote file, which a worker cannot do: it has no `request` function. */
  readonly beforeFetch: (() => Promise<void>) | undefined;
  readonly #createWorker: () => Worker;
  readonly #pacer: Pacer;
  readonly #idleTimer = new IdleTimer(() => this.close());
  #size: number;
  #members: Member[] = [];
  #waiting: Job[] = [];
  #localJobs: Promise<unknown> = Promise.resolve();
  #nextId = 0;

  constructor(options: LogOptions, beforeFetch?: () => Promise<void>) {
    const { workers = globalThis.navigator?.hardwareConcurrency ?? 2, createWorker, yieldEvery } = options;
    this.beforeFetch = beforeFetch;
    this.yieldEvery = yieldEvery;
    this.#pacer = new Pacer(yieldEvery);
    this.#size = createWorker || typeof Worker === "function" ? workers : 0;
    // Bundlers recognise this very expression.
    this.#createWorker =
      createWorker ?? (() => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }));
  }

  /** Reads on the calling thread. */
  readonly read: Read = async (source, start, end) => {
    if (isRemoteFile(source)) await this.beforeFetch?.();
    return readBytes(source, start, end);
  };

  /** Runs a series, a few batches ahead, and hands over the outputs in order. */
  each<Name extends TaskName>(
    { name, inputs, isDone, signals, mayHang = false, readsOnlyIndex, isOver }: Series<Name>,
    onOutput: (input: Input<Name>, output: Output<Name> | undefined) => void | Promise<void>,
  ): Promise<void> {
    return withSignals(signals, async (signal) => {
      signal.addEventListener("abort", () => this.#cancel(signal));
      const due = new Set(inputs.filter((input) => !isDone?.(input)));
      if (!readsOnlyIndex && [...due].some((input) => isRemoteFile(stretchOf(input).source))) {
        await this.beforeFetch?.();
        signal.throwIfAborted();
      }
      const width = Math.max(1, this.#size * JOBS_PER_WORKER);
      const batches = planBatches([...due], width);
      const running: Promise<unknown[]>[] = [];
      let outputs: unknown[] = [];
      for (const input of inputs) {
        if (due.has(input) && outputs.length === 0) {
          const started = batches.splice(0, Math.ceil(1.5 * width) - running.length);
          running.push(...started.map((batch) => this.#run({ ...batch, name, mayHang, signal }, readsOnlyIndex)));
          outputs = await (running.shift() as Promise<unknown[]>);
          signal.throwIfAborted();
        }
        const handling = onOutput(input, due.has(input) ? (outputs.shift() as Output<Name>) : undefined);
        // A batch's outputs come all at once, and adding them up can take a while.
        const pause = handling ?? (due.has(input) ? this.#pacer.step() : undefined);
        if (pause) await pause;
        signal.throwIfAborted();
        if (isOver?.()) return;
      }
    });
  }

  /** Ends the workers. Their unfinished jobs wait for others. */
  close(members: readonly Member[] = this.#members): void {
    this.#idleTimer.stop();
    for (const { worker, jobs } of members) {
      worker.terminate();
      this.#waiting.unshift(...jobs.values());
      jobs.clear();
    }
    this.#members = this.#members.filter((member) => !members.includes(member));
  }

  #run(work: Omit<Job, "id" | "resolve" | "reject">, readsOnlyIndex = false): Promise<unknown[]> {
    const output = new Promise<unknown[]>((resolve, reject) => {
      const job = { ...work, id: this.#nextId++, resolve, reject };
      // It need not wait for the local jobs, which may be waiting for bytes.
      if (readsOnlyIndex) return resolve(this.#runPaced(job));
      if (job.bytes <= SMALL_BYTES && !job.mayHang && !this.#members.length) return this.#runHere(job);
      this.#waiting.push(job);
      this.#dispatch();
    });
    // Only the first failure of a series is awaited.
    output.catch(() => {});
    return output;
  }

  #runHere(job: Job): void {
    this.#localJobs = this.#localJobs.then(() => this.#runPaced(job).then(job.resolve, job.reject));
  }

  #runPaced(job: Job): Promise<unknown[]> {
    return runBatch(job, job.signal, () => this.#pacer.step());
  }

  #cancel(signal: AbortSignal): void {
    const jobsOf = (member: Member): Job[] => [...member.jobs.values()].filter((job) => job.signal === signal);
    for (const member of this.#members) {
      for (const job of jobsOf(member)) {
        job.reject(signal.reason);
        member.worker.postMessage({ cancel: job.id } satisfies Instruction);
      }
    }
    this.close(this.#members.filter((member) => jobsOf(member).some((job) => job.mayHang)));
    for (const job of this.#waiting) if (job.signal.aborted) job.reject(job.signal.reason);
    this.#waiting = this.#waiting.filter((job) => !job.signal.aborted);
    this.#dispatch();
  }

  #dispatch(): void {
    this.#idleTimer.stop();
    while (this.#waiting.length > 0) {
      const member = this.#freeMember();
      if (!member && this.#size > 0) return;
      const job = this.#waiting.shift() as Job;
      if (member) this.#post(member, job);
      else this.#runHere(job);
    }
    if (this.#members.length > 0 && this.#members.every((member) => member.jobs.size === 0)) {
      this.#idleTimer.start();
    }
  }

  #post({ worker, jobs }: Member, job: Job): void {
    const { id, name, inputs } = job;
    try {
      worker.postMessage({ id, name, inputs } satisfies Instruction);
      jobs.set(id, job);
    } catch {
      // Some runtimes cannot post a Blob.
      this.hasLostWorker = true;
      this.#runHere(job);
    }
  }

  #freeMember(): Member | undefined {
    const idle = this.#members.find((member) => member.jobs.size === 0);
    if (idle) return idle;
    if (this.#members.length < this.#size) return this.#start();
    return this.#members.find((member) => member.jobs.size < JOBS_PER_WORKER);
  }

  #start(): Member | undefined {
    const module = logEngine.postableCode();
    if (!module) {
      // The JavaScript core cannot be posted, so it runs without workers.
      this.#size = 0;
      return undefined;
    }
    const jobs = new Map<number, Job>();
    const onReply = (reply: Reply): void => {
      const job = jobs.get(reply.id);
      jobs.delete(reply.id);
      if ("outputs" in reply) job?.resolve(reply.outputs);
      else job?.reject(errorFrom(reply));
      this.#dispatch();
    };
    const onFailure = (): void => {
      this.#giveUpWorkers();
      this.#dispatch();
    };
    try {
      const member = { worker: startWorker(this.#createWorker, onReply, onFailure), jobs };
      this.#members.push(member);
      member.worker.postMessage(module);
      return member;
    } catch {
      this.#giveUpWorkers();
      return undefined;
    }
  }

  #giveUpWorkers(): void {
    this.hasLostWorker = true;
    this.#size = 0;
    this.close();
  }
}
