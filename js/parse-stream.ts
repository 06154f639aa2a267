import { warmUp } from "./engine/index.js";
import { standardEngine } from "./engine/standard.js";
import { checkOptions, parseRules } from "./options/check.js";
import type { Form, ReaderConstructor } from "./options/overloads.js";
import type { Chunk, ParseOptions } from "./options/types.js";
import { RecordDecoder } from "./records/decoder.js";
import { Pump } from "./stream/pump.js";
import { WritableSource } from "./stream/writable.js";

/** Chunks in, values out, for `pipeThrough`. */
export interface JsonParseStream<T = unknown> extends TransformStream<Chunk, T> {}

interface PipeForm extends Form {
  leading: [];
  omitted: never;
  result: JsonParseStream<this["emitted"]>;
}

export interface JsonParseStreamConstructor extends ReaderConstructor<PipeForm> {}

// A native TransformStream drops its queue when it errors, and browsers do not tell it of a cancellation. Here the
// readable side pulls only when its queue is empty, so an error comes after every value before it.
export const JsonParseStream = class JsonParseStream {
  readonly readable: ReadableStream<never>;
  readonly writable: WritableStream<Chunk>;

  constructor(options: ParseOptions = {}) {
    checkOptions(options, parseRules());
    const { signal } = options;
    const decoder = new RecordDecoder(standardEngine, options);
    warmUp(standardEngine);
    let output!: ReadableStreamDefaultController<unknown>;
    let input!: WritableSource;
    let isCancelled = false;

    this.readable = new ReadableStream<unknown>(
      {
        start(controller) {
          output = controller;
        },
        async pull() {
          const { done, value } = await values.next();
          if (isCancelled) return;
          if (done) output.close();
          // A pull costs far more than a value, so it hands over several. Not many: Node.js reads a long queue slowly.
          else for (const item of [value, ...values.takeAtHand()]) output.enqueue(item);
        },
        async cancel(reason) {
          isCancelled = true;
          await values.return(reason);
        },
      },
      { highWaterMark: 0 },
    ) as ReadableStream<never>;

    const values: Pump<Chunk, unknown> = new Pump(
      decoder,
      (receiver) => {
        input = new WritableSource(receiver);
        return {
          request: () => input.request(),
          cancel(reason) {
            // An abort does not wait for the queue to be read.
            if (signal?.aborted) output.error(reason);
            input.cancel(reason);
          },
        };
      },
      options,
    );
    this.writable = input.writable;
  }
} as JsonParseStreamConstructor;
