// Opens sources as a log, and keeps track of how that is going.

import type { StreamError } from "../../errors.js";
import { isTransient, retryDelay, sleep } from "../../fetch/backoff.js";
import { type Layout, Log, type LogOptions, type LogSource, type RemoteLog } from "../../log/index.js";
import {
  distinctNames,
  followFiles,
  isEventStream,
  isSocket,
  LiveLog,
  nameOf,
  openRemoteLog,
  probe,
  readSources,
  type TailState,
} from "../../log/viewer.js";
import { counted } from "../format.js";
import type { OpenOptions, ViewerSource } from "../types.js";
import { canReopen, resolveSource, type Source } from "./source.js";

const DEFAULT_LIVE_BYTES = 100e6;
/** A remote file up to this size is cheap to download: it is loaded whole, and searched while the user types. */
export const SMALL_FILE_BYTES = 8e6;
const MAX_WAIT_MILLISECONDS = 10_000;

export interface LoaderEvents {
  /** There is a log. A live address may turn out to be a file, and then a second log takes the place of the first. */
  onLog(log: Log | RemoteLog): void;
  onChange(): void;
}

/** A source that could not be made fails when it is read, so that the others are read all the same. */
const failing = (error: unknown): LogSource => ({
  [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(error) }),
});

export class Loader {
  log: Log | RemoteLog | undefined;
  /** The same log, if it is read by range, and so holds only a window on its file. */
  remote: RemoteLog | undefined;
  tail: LiveLog | undefined;
  /** One for each source. */
  names: string[] = [];
  /** Present until a source that is not live has been read. */
  loading: { bytes: number; total?: number | undefined } | undefined = { bytes: 0 };
  /** One that may pass, such as a 503, is taken back when the server answers again. */
  failure: unknown;
  readonly maxLiveBytes: number;
  readonly #sources: readonly ViewerSource[];
  readonly #options: OpenOptions;
  readonly #controller = new AbortController();
  #layout: Layout | "auto";
  #events: LoaderEvents;
  /** Whether files are polled for growth. */
  #polling: "live" | "ended" | undefined;

  constructor(sources: readonly ViewerSource[], options: OpenOptions, events: LoaderEvents) {
    this.maxLiveBytes = options.maxBytes ?? DEFAULT_LIVE_BYTES;
    this.#sources = sources;
    this.#options = options;
    this.#layout = options.view?.layout ?? "auto";
    this.#events = events;
    this.#run(this.#load());
  }

  /** Aborted when the log is closed. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  get feeder(): LiveLog["feeder"] | undefined {
    return this.tail?.feeder;
  }

  /** `undefined` for a log that is not live. */
  get liveState(): TailState | undefined {
    if (this.#polling === "live" && this.remote && isTransient(this.failure)) return "reconnecting";
    return this.#polling ?? this.tail?.state;
  }

  /** Some of the file is not in the log. */
  get isPartial(): boolean {
    return !!this.remote && (this.remote.hasEarlier || this.remote.hasLater);
  }

  /** On the breaks that `tail.gaps` does not count. */
  get notes(): string[] {
    const { connections = 0, gaps = 0 } = this.tail ?? {};
    if (connections < 2 || gaps > 0) return [];
    return [`Reconnected ${counted(connections - 1, "time")}. The events' ids show no gap so far.`];
  }

  /** It has rows that cannot be read twice, or a connection that brings such, so it must go on by `carryOn`. */
  get mustCarryOn(): boolean {
    const { tail } = this;
    return !!tail?.connections && (tail.log.count > 0 || this.failure === undefined);
  }

  /** Indexes a tail's rows again with a layout, for a new session. If its source has failed, that is opened again. */
  carryOn(layout: Layout, events: LoaderEvents): void {
    const tail = this.tail as LiveLog;
    this.#layout = layout;
    this.#events = events;
    this.#run(tail.reindex(this.#liveOptions));
    // The session is not ready to be told yet.
    queueMicrotask(() => this.#adopt(tail.log));
    if (this.failure === undefined || !this.#sources.every(canReopen)) return;
    this.failure = undefined;
    this.#run(
      resolveSource(this.#sources[0] as ViewerSource, this.signal).then((source) => this.#follow(tail, source)),
    );
  }

  /** Starts to watch a remote file for growth. */
  poll(): void {
    if (this.#polling || !this.remote) return;
    this.#run(this.#whilePolling(this.remote.follow({ signal: this.signal })));
  }

  fail(error: unknown): void {
    if (this.signal.aborted) return;
    const { remote } = this;
    if (remote && isTransient(error)) {
      if (this.failure === undefined) this.#run(this.#persist(() => this.#resume(remote), error));
    } else if (this.failure === undefined || (isTransient(this.failure) && !isTransient(error))) {
      this.failure = error;
    }
    this.#events.onChange();
  }

  close(): void {
    this.#controller.abort();
    this.log?.close();
  }

  get #logOptions(): LogOptions {
    const { workers, createWorker } = this.#options;
    // Python writes NaN into its logs, and a row that has one is still a record.
    return { workers, createWorker, layout: this.#layout, lenient: true, signal: this.signal };
  }

  get #liveOptions(): LogOptions {
    return { ...this.#logOptions, maxBytes: this.maxLiveBytes };
  }

  #run(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.fail(error)).finally(() => this.#events.onChange());
  }

  async #load(): Promise<void> {
    try {
      const isOne = this.#sources.length === 1;
      const sources = await Promise.all(
        this.#sources.map((given) => resolveSource(given, this.signal).catch(isOne ? undefined : failing)),
      );
      this.names = distinctNames(sources.map(nameOf));
      this.#events.onChange();
      if (sources.length === 0) throw new TypeError("There is no log to open. Give at least one file or address.");
      await (isOne ? this.#loadOne(sources[0] as Source) : this.#loadSeveral(sources));
    } finally {
      this.loading = undefined;
    }
  }

  #loadOne(source: Source): Promise<void> {
    const isEvents = source instanceof Response && isEventStream(source);
    if (this.#options.live || isSocket(source) || isEvents) return this.#loadLive(source);
    return source instanceof URL ? this.#loadRemote(source) : readSources(this.#newLog(), source, undefined);
  }

  #loadSeveral(sources: LogSource[]): Promise<void> {
    const { live, request } = this.#options;
    if (!live && !sources.some(isSocket)) return readSources(this.#newLog(), sources, request);
    if (!sources.every((source) => source instanceof URL) || sources.some(isSocket)) {
      throw new TypeError("Several live sources must all be files at addresses. Open each stream in its own viewer.");
    }
    const onCaughtUp = (): void => {
      this.loading = undefined;
      this.#events.onChange();
    };
    const onFailure = (error: unknown): void => this.fail(error);
    return this.#whilePolling(followFiles(this.#newLog(), sources, { request, onCaughtUp, onFailure }));
  }

  async #loadRemote(url: URL): Promise<void> {
    const { request, from, view, maxBytes } = this.#options;
    const options = { ...this.#logOptions, request, maxBytes, onProgress: this.#onProgress };
    // Opened at its end, a file that must be downloaded would show nothing until then, and nothing at all if it is cut.
    const log = await this.#persist(async () => {
      const found = await probe(url, options);
      if ("response" in found && found.response && isEventStream(found.response)) return found.response;
      const opened = await openRemoteLog(url, found, options);
      this.signal.addEventListener("abort", () => opened.close());
      if (opened.isRanged && from !== "start") await opened.seekOffset(view?.row?.offset ?? Infinity);
      return opened;
    });
    if (log instanceof Response) return this.#loadLive(url, log);
    if (log.isRanged) this.remote = log;
    this.#adopt(log);
    if (this.#options.live) this.poll();
    // A server without ranges sends the whole file, and this waits for it.
    await (log.isRanged ? this.#loadIfSmall(log) : log.loadLater());
  }

  /** With all of a file loaded, its histogram and counts are of the whole, and its lines have numbers. */
  async #loadIfSmall(log: RemoteLog): Promise<void> {
    if (log.size > Math.min(SMALL_FILE_BYTES, this.#options.maxBytes ?? Infinity)) return;
    while (log.hasEarlier) await log.loadEarlier();
    while (log.hasLater && log.loaded.end < SMALL_FILE_BYTES) await log.loadLater();
  }

  async #loadLive(source: Source, first?: Response): Promise<void> {
    const onChange = (): void => this.#events.onChange();
    const tail = new LiveLog(this.#liveOptions, { signal: this.signal, request: this.#options.request, onChange });
    this.tail = tail;
    this.loading = undefined;
    this.#adopt(tail.log);
    await this.#follow(tail, source, first);
  }

  async #follow(tail: LiveLog, source: Source, first?: Response): Promise<void> {
    if ((await tail.read(source, first)) !== "file") return tail.feeder.flush(true);
    this.tail = undefined;
    this.loading = { bytes: 0 };
    await this.#loadRemote(source as URL).finally(() => {
      this.loading = undefined;
    });
    tail.log.close();
  }

  async #whilePolling(polling: Promise<void>): Promise<void> {
    this.#polling = "live";
    await polling.finally(() => {
      this.#polling = "ended";
    });
  }

  /** Asks the server for as little as can be, and goes on with what a failure has held up. */
  async #resume(remote: RemoteLog): Promise<void> {
    await remote.checkServer(this.signal);
    await this.#loadIfSmall(remote);
  }

  /** Tries again for as long as the failures are such as may pass, and shows the first meanwhile. */
  async #persist<T>(attempt: () => Promise<T>, earlier?: unknown): Promise<T> {
    for (let failures = 1, error = earlier; ; failures++) {
      try {
        if (error !== undefined) {
          this.failure ??= error;
          this.#events.onChange();
          await sleep(
            retryDelay(error as StreamError, failures, undefined, { maxDelay: MAX_WAIT_MILLISECONDS }),
            this.signal,
          );
        }
        const result = await attempt();
        if (isTransient(this.failure)) this.failure = undefined;
        return result;
      } catch (thrown) {
        if (!isTransient(thrown)) throw thrown;
        error = thrown;
      }
    }
  }

  #newLog(): Log {
    const log = new Log({ ...this.#logOptions, onProgress: this.#onProgress });
    this.#adopt(log);
    return log;
  }

  #adopt(log: Log | RemoteLog): void {
    this.log = log;
    if (this.signal.aborted) log.close();
    else this.#events.onLog(log);
  }

  readonly #onProgress = (progress: { bytes: number; total: number }): void => {
    this.loading &&= progress;
    this.#events.onChange();
  };
}
