// Sources that are plain sequences: of chunks or, for a chat, of events that are already parsed.

import type { Chunk } from "../options/types.js";
import type { OpenSource, Receiver } from "./pump.js";

/** What is needed of a ReadableStream. */
export interface Readable<In> {
  getReader(): Pick<ReadableStreamDefaultReader<In>, "read" | "cancel" | "releaseLock">;
}

export type Chunks<In = Chunk> = Readable<In> | Iterable<In> | AsyncIterable<In>;
export type ChunkReceiver<In = Chunk> = Omit<Receiver<In>, "label">;

/** A source's failure to stop is of no use to a reader that has left. */
export function ignore(): void {}

export function isChunks(source: object): source is Chunks {
  return "getReader" in source || Symbol.asyncIterator in source || Symbol.iterator in source;
}

/** The receiver, but told of a failure in the words that `wrap` gives it. */
export function wrappingFailures(receiver: ChunkReceiver, wrap: (thrown: unknown) => unknown): ChunkReceiver {
  return {
    give: (chunk) => receiver.give(chunk),
    end: () => receiver.end(),
    fail: (thrown) => receiver.fail(wrap(thrown)),
  };
}

export function openChunks<In>(chunks: Chunks<In>, receiver: ChunkReceiver<In>): OpenSource {
  let isDone = false;
  const fail = (error: unknown): void => {
    isDone = true;
    receiver.fail(error);
  };
  const deliver = (result: { done?: boolean | undefined; value?: In | undefined }): void => {
    isDone ||= !!result.done;
    if (result.done) receiver.end();
    else receiver.give(result.value as In);
  };

  // A reader, since Safari before 27 cannot iterate a stream.
  if ("getReader" in chunks) {
    const reader = chunks.getReader();
    return {
      request: () => void reader.read().then(deliver, fail),
      cancel(reason) {
        reader.cancel(reason).catch(ignore);
        reader.releaseLock();
      },
    };
  }

  const iterator = Symbol.asyncIterator in chunks ? chunks[Symbol.asyncIterator]() : chunks[Symbol.iterator]();
  const leave = async (): Promise<unknown> => iterator.return?.();
  return {
    request() {
      try {
        Promise.resolve(iterator.next()).then(deliver, fail);
      } catch (error) {
        fail(error);
      }
    },
    cancel() {
      if (isDone) return;
      leave().catch(ignore);
      // A Node.js stream's iterator closes it only if it has started and no read is pending.
      (chunks as { destroy?(): void }).destroy?.();
    },
  };
}
