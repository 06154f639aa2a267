// `fetchStream` on any engine. It is apart from fetch-stream.ts so that the viewer does not carry a second core.

import type { Engine } from "../engine/index.js";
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

  get hasNoContent(): boolean {
    return this.#session.hasNoContent;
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

export function fetchWith(engine: Engine, url: StreamUrl, options: FetchOptions): ValueIterator<unknown> {
  checkFetchOptions(url, options);
  const stop = new AbortController();
  const session = new Session(engine, url, { ...options }, stop.signal);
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
}
