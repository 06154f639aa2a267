import type { IteratorForm, ReaderFunction } from "../options/overloads.js";
import type { ParseOptions } from "../options/types.js";
import { ignore } from "../stream/chunks.js";
import { Pump, type Receiver, type ValueIterator } from "../stream/pump.js";
import type { Stage } from "../stream/stage.js";
import { checkFetchOptions, type FetchOptions, type StreamUrl } from "./options.js";
import { Session } from "./session.js";

/** Hands on values that are already parsed. */
class Relay implements Stage<unknown[], unknown> {
  isFinished = false;
  #run: unknown[] | undefined;
  readonly close = ignore;
  readonly #session: Session;

  constructor(session: Session) {
    this.#session = session;
  }

  get hasSeenEndMarker(): boolean {
    return this.#session.hasSeenEndMarker;
  }

  feed(run: unknown[]): void {
    this.#run = run;
  }

  end(): void {
    this.isFinished = true;
  }

  take(): unknown[] | undefined {
    const run = this.#run;
    this.#run = undefined;
    return run;
  }
}

interface FetchForm extends IteratorForm {
  leading: [url: StreamUrl<this["value"]>];
  extra: Omit<FetchOptions, keyof ParseOptions>;
  omitted: never;
}

/**
 * `parse(fetch(url))`, plus reconnection if asked for. The request is sent when the first value is asked for.
 *
 * @example
 * for await (const event of fetchStream("/events", { reconnect: true })) render(event);
 */
export const fetchStream = function fetchStream(url: StreamUrl, options: FetchOptions = {}): ValueIterator<unknown> {
  checkFetchOptions(url, options);
  const stop = new AbortController();
  const session = new Session(url, { ...options }, stop.signal);
  const runs = session.runs();

  // A generator cannot be interrupted while it waits. The pump around it can, and answers its reader at once.
  const open = (receiver: Receiver<unknown[]>) => {
    const deliver = ({ done, value }: IteratorResult<unknown[], undefined>): void => {
      if (done) receiver.end();
      else receiver.give(value);
    };
    return {
      request: (): void => void runs.next().then(deliver, (error) => receiver.fail(error)),
      cancel: (reason: unknown): void => stop.abort(reason),
    };
  };
  return new Pump(new Relay(session), open, { signal: options.signal, yieldEvery: options.yieldEvery });
} as ReaderFunction<FetchForm>;
