import type { Engine } from "../engine/index.js";
import { StreamError } from "../errors.js";
import { isEmptyBody } from "../messages.js";
import type { Chunk, ParseOptions } from "../options/types.js";
import { RecordDecoder } from "../records/decoder.js";
import type { Label, Stage } from "../stream/stage.js";
import { Traffic } from "./traffic.js";

/** One response's stage. Its items are whole runs of values, so that reconnection costs nothing for each value. */
export class Attempt implements Stage<Chunk, unknown[]> {
  readonly decoder: RecordDecoder;
  /** The body ended cleanly where more was expected, so the failure that follows is worth a retry. */
  hasEndedEarly = false;
  readonly traffic = new Traffic();
  readonly #expectsMore: () => boolean;

  /** `expectsMore` is asked at a clean end of the body. */
  constructor(engine: Engine, options: ParseOptions, expectsMore: () => boolean) {
    const { onError } = options;
    const report = (error: StreamError): void => {
      if (this.hasEndedEarly) throw error;
      onError?.(error);
    };
    this.decoder = new RecordDecoder(
      engine,
      { ...options, onError: onError && report },
      { plan: { eventFields: true } },
    );
    this.#expectsMore = expectsMore;
  }

  get isFinished(): boolean {
    return this.decoder.isFinished;
  }

  label(label: Label): void {
    this.decoder.label(label);
  }

  feed(chunk: Chunk): void {
    this.decoder.feed(chunk);
    this.traffic.add(chunk);
  }

  end(): void {
    this.hasEndedEarly = this.#expectsMore();
    this.decoder.end();
  }

  close(): void {
    this.decoder.close();
  }

  take(): unknown[][] | undefined {
    if (this.hasEndedEarly) return this.#discardRest();
    const values = this.decoder.take();
    return values?.length ? [values] : (values as [] | undefined);
  }

  /**
   * Drops the unfinished record, which the next connection sends again. It is still read, since it may be the end
   * marker without its blank line, or show that the body was never a stream.
   */
  #discardRest(): undefined {
    const { decoder } = this;
    try {
      while (decoder.take());
    } catch (error) {
      // A feed with nothing to say yet is asked again, even if a path is required.
      if (!isEmptyBody(error) || decoder.hasSeenEndMarker) {
        if (error instanceof StreamError && error.code === "format") this.hasEndedEarly = false;
        throw error;
      }
    }
    if (decoder.hasSeenEndMarker) return;
    throw new StreamError(
      "network",
      "The server closed the stream with no end marker. Check the server: to end it for good, it must answer 204.",
    );
  }
}
