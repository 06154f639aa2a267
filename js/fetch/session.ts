// One stream across its connections.
//
// The next run of values is asked for only when the reader has had all of the last. So when a connection fails,
// everything parsed has been delivered, and the decoder's event id is exactly the place to resume from.

import { type Engine, warmUp } from "../engine/index.js";
import type { StreamError } from "../errors.js";
import { isEmptyBody } from "../messages.js";
import type { Chunk, Format, Progress } from "../options/types.js";
import { type OpenSource, Pump, type Receiver } from "../stream/pump.js";
import { openFetch } from "../stream/request.js";
import { progress } from "../stream/stage.js";
import { Attempt } from "./attempt.js";
import { isTransient, sleep } from "./backoff.js";
import type { FetchOptions, StreamUrl } from "./options.js";
import { ReportedRecords } from "./reported.js";
import { type Prepared, prepareRequest, throwIfInvalid } from "./request.js";
import { Retries } from "./retries.js";

export class Session {
  /** The stream was ended by its SSE end marker. */
  hasSeenEndMarker = false;
  readonly #engine: Engine;
  readonly #url: StreamUrl;
  readonly #options: FetchOptions;
  readonly #stopped: AbortSignal;
  /** Decided once, by the first response that shows it. */
  #format: Format;
  #isGet = true;
  #status = 0;
  #lastEventId: string | undefined;
  #hasServerSentId = false;
  #sseRetry: number | undefined;
  /** The last value delivered. JSON has no `undefined`, but a schema's output may be. */
  #last: { value: unknown } | undefined;
  readonly #retries: Retries;
  readonly #reported = new ReportedRecords();
  #progress: Progress = { bytes: 0, values: 0 };

  constructor(engine: Engine, url: StreamUrl, options: FetchOptions, stopped: AbortSignal) {
    this.#engine = engine;
    this.#url = url;
    this.#options = options;
    this.#stopped = stopped;
    this.#retries = new Retries(options);
    this.#format = options.format ?? "auto";
    this.#lastEventId = options.lastEventId;
  }

  /** The last request was answered with a 204. */
  get hasNoContent(): boolean {
    return this.#status === 204;
  }

  async *runs(): AsyncGenerator<unknown[], undefined> {
    const { batch, idleTimeout, yieldEvery } = this.#options;
    const signal = this.#stopped;
    while (!signal.aborted) {
      const url = String(typeof this.#url === "function" ? await this.#url(this.#last?.value) : this.#url);
      const init = await prepareRequest(this.#options, {
        isSse: this.#format === "sse",
        lastEventId: this.#lastEventId,
      });
      if (signal.aborted) return;
      const attempt = this.#newAttempt(init);
      const lastBefore = this.#last;
      const open = (receiver: Receiver<Chunk>): OpenSource => this.#send(url, init, receiver);
      try {
        for await (const run of new Pump(attempt, open, { signal, idleTimeout, yieldEvery })) {
          const last = run.at(-1);
          this.#last = { value: batch ? (last as unknown[]).at(-1) : last };
          this.#noteAdvance();
          yield run;
        }
        this.hasSeenEndMarker = attempt.decoder.hasSeenEndMarker;
        return;
      } catch (error) {
        if (signal.aborted) return;
        if (isEmptyBody(error) ? this.#mayBeEmpty() : this.hasNoContent) {
          this.hasSeenEndMarker = attempt.decoder.hasSeenEndMarker;
          return;
        }
        if (this.#status === 0 && !this.#options.fetch) throwIfInvalid(url, init);
        // An early end has been learned from already, and its unfinished rest must not count.
        if (!attempt.hasEndedEarly) this.#learnFrom(attempt);
        if (!(attempt.hasEndedEarly || isTransient(error)) || !this.#mayRepeat()) throw error;
        // Any other POST starts its work over each time, and must not do so for ever.
        if (this.#last === lastBefore && (this.#isGet || this.#canResume())) {
          this.#retries.noteQuiet(attempt.traffic, this.#hasCursor() && this.#format !== "sse");
        }
        await sleep(this.#retries.delayAfter(error as StreamError, this.#sseRetry), signal);
      }
    }
  }

  #newAttempt(init: Prepared): Attempt {
    this.#isGet = init.method.toUpperCase() === "GET";
    this.#status = 0;
    const before = this.#progress;
    const { onProgress, onError } = this.#options;
    const addProgress = ({ bytes, values, total }: Progress): void => {
      if (attempt.hasEndedEarly) return;
      this.#progress = progress(before.bytes + bytes, before.values + values, before.bytes ? undefined : total);
      onProgress?.({ ...this.#progress });
    };
    this.#reported.startConnection();
    const reportOnce = (error: StreamError): void => {
      if (!this.#hasCursor() || this.#reported.isNew(error)) onError?.(error);
    };
    const options = {
      ...this.#options,
      format: this.#format,
      onProgress: onProgress && addProgress,
      onError: onError && reportOnce,
    };
    const attempt: Attempt = new Attempt(this.#engine, options, () => {
      this.#learnFrom(attempt);
      return this.#expectsMore();
    });
    attempt.decoder.lastEventId = this.#lastEventId ?? "";
    return attempt;
  }

  #send(url: string, init: Prepared, receiver: Receiver<Chunk>): OpenSource {
    const source = openFetch(async (signal) => {
      const response = await (this.#options.fetch ?? fetch)(url, { ...init, signal });
      if (!signal.aborted) this.#status = response.status;
      return response;
    }, receiver);
    warmUp(this.#engine);
    return source;
  }

  #learnFrom({ decoder }: Attempt): void {
    this.#format = decoder.format;
    this.#sseRetry = decoder.retry ?? this.#sseRetry;
    if (decoder.lastEventId === (this.#lastEventId ?? "")) return;
    this.#lastEventId = decoder.lastEventId;
    this.#hasServerSentId = decoder.lastEventId !== "";
    // The stream has moved on, even if a filter kept nothing of it.
    this.#noteAdvance();
  }

  #noteAdvance(): void {
    this.#retries.reset();
    this.#reported.clear();
  }

  /** `required` asks for a document in the stream, and not in each of its connections. A 204 is how a feed ends. */
  #mayBeEmpty(): boolean {
    return !!this.#last || !!this.#lastEventId || (this.hasNoContent && !!this.#options.reconnect);
  }

  /** Whether a clean end, with no end marker, calls for another connection. */
  #expectsMore(): boolean {
    const { requireEnd = false } = this.#options;
    const isEndless = this.#format === "sse" ? this.#isGet || requireEnd : requireEnd && this.#hasCursor();
    return isEndless && this.#mayRepeat();
  }

  /** Whether another request is allowed, and would not start the values over. */
  #mayRepeat(): boolean {
    return !!this.#options.reconnect && (!this.#last || this.#canResume());
  }

  #canResume(): boolean {
    return this.#hasServerSentId || (this.#format === "sse" && this.#isGet) || this.#hasCursor();
  }

  #hasCursor(): boolean {
    return typeof this.#url === "function";
  }
}
