import { abortReason } from "./abort.js";
import { warmUp } from "./engine/index.js";
import { standardEngine } from "./engine/standard.js";
import { checkOptions, parseRules } from "./options/check.js";
import type { Form, ReaderConstructor } from "./options/overloads.js";
import type { Chunk, ParseOptions } from "./options/types.js";
import { RecordDecoder } from "./records/decoder.js";
import { Pump } from "./stream/pump.js";
import { PumpOutput } from "./stream/readable.js";
import { WritableSource } from "./stream/writable.js";

/** Chunks in, values out, for `pipeThrough`. */
export interface JsonParseStream<T = unknown> extends TransformStream<Chunk, T> {}

interface PipeForm extends Form {
  leading: [];
  omitted: never;
  result: JsonParseStream<this["emitted"]>;
}

export interface JsonParseStreamConstructor extends ReaderConstructor<PipeForm> {}

export const JsonParseStream = class JsonParseStream {
  readonly readable: ReadableStream<unknown>;
  readonly writable: WritableStream<Chunk>;

  constructor(options: ParseOptions = {}) {
    checkOptions(options, parseRules());
    const { signal } = options;
    const decoder = new RecordDecoder(standardEngine, options);
    warmUp(standardEngine);
    let input!: WritableSource;
    let output: PumpOutput<unknown> | undefined;
    const values = new Pump<Chunk, unknown>(
      decoder,
      (receiver) => {
        input = new WritableSource(receiver);
        return {
          request: () => input.request(),
          cancel(reason) {
            // An abort does not wait for the queue to be read.
            if (signal?.aborted) output?.error(reason);
            input.cancel(reason);
          },
        };
      },
      options,
    );
    output = new PumpOutput(values);
    if (signal?.aborted) output.error(abortReason(signal));
    this.readable = output.readable;
    this.writable = input.writable;
  }
} as JsonParseStreamConstructor;
