// What the viewer uses of the log besides its public API. It is no entry of the package.

import { Log } from "./log.js";
import { distinctNames } from "./shared.js";
import { Turns } from "./signals.js";
import { Feeder } from "./source/feeder.js";
import { growingFile } from "./source/growth.js";
import type { RequestOption } from "./source/http.js";
import { nameOf, openSource } from "./source/source.js";
import { Tail, type TailOptions } from "./source/tail.js";
import type { LogOptions, LogSource } from "./types.js";

export { openRemoteLog } from "./remote-log.js";
export { distinctNames } from "./shared.js";
export { isEventStream } from "./source/http.js";
export { probe } from "./source/probe.js";
export { nameOf } from "./source/source.js";
export { isSocket, type TailState } from "./source/tail.js";

const POLL_MILLISECONDS = 1000;
/** Many files are polled less often, so that each takes this long at the least. */
const MILLISECONDS_PER_FILE = 25;
/** How many of the requests for followed files are under way at once. */
const LANES = 4;

/** A tail, and the log that it fills. */
export class LiveLog extends Tail {
  readonly #current: { log: Log };

  constructor(options: LogOptions, tailOptions: TailOptions) {
    const current = { log: new Log(options) };
    super(new Feeder((piece, isLast) => Log.storeOf(current.log).add(piece, isLast), options.yieldEvery), tailOptions);
    this.#current = current;
  }

  get log(): Log {
    return this.#current.log;
  }

  override read(source: LogSource, first?: Response): Promise<"file" | undefined> {
    Log.storeOf(this.log).shared.names = [nameOf(source, 0)];
    return super.read(source, first);
  }

  /** Reads the rows that are kept again, with other options, and goes on in that log. The connection is not touched. */
  reindex(options: LogOptions): Promise<void> {
    const old = Log.storeOf(this.log);
    this.#current.log = new Log(options);
    return Log.storeOf(this.log).takeOver(old);
  }
}

/** `log.end(sources)`, with settings for the requests. */
export function readSources(log: Log, sources: LogSource | LogSource[], request: RequestOption): Promise<void> {
  return Log.storeOf(log).read(sources, { open: (source, opening) => openSource(source, { ...opening, request }) });
}

interface Following {
  request?: RequestOption;
  /** Called once all that the files had at first is rows. */
  onCaughtUp(): void;
  /** One file can be followed no longer. The others go on. */
  onFailure?(error: unknown): void;
}

/** As `readSources`, but the files are followed as they grow. */
export function followFiles(log: Log, urls: URL[], { request, onCaughtUp, onFailure }: Following): Promise<void> {
  const store = Log.storeOf(log);
  const { sourceNotes, all } = store.shared;
  const labels = distinctNames(urls.map(nameOf));
  const lanes = Array.from({ length: LANES }, () => new Turns());
  const interval = Math.max(POLL_MILLISECONDS, urls.length * MILLISECONDS_PER_FILE);
  let started = 0;
  let behind = urls.length;

  async function* follow(origin: number, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    let hasRested = false;
    let shown: string | undefined;
    const onRest = (news?: string): void => {
      if (!hasRested && --behind === 0) store.flush().then(onCaughtUp);
      hasRested = true;
      const note = news && `${labels[origin]}: ${news}`;
      if (note === shown) return;
      if (shown) sourceNotes.delete(shown);
      if (note) sourceNotes.add(note);
      shown = note;
      all.publish(true);
    };
    const turns = lanes[origin % LANES] as Turns;
    try {
      yield* growingFile(urls[origin] as URL, { request, signal, interval, turns, onRest });
    } catch (error) {
      onRest();
      onFailure?.(error);
      throw error;
    }
  }
  // The sources are opened in their order.
  return store.read(urls, { open: async (_, { signal }) => ({ bytes: follow(started++, signal), size: 0 }) });
}
