// How the operations of `src/bindings/log.rs` are called: inputs go into the core's buffers, and outputs are copied out.

import { DEFAULT_MAX_DEPTH, SEPARATOR } from "../generated/shared.js";
import { fullCore } from "./code/embedded-full.js";
import { Engine } from "./engine.js";
import type { RowIndex } from "./log-index.js";
import type { Core, Exports } from "./wasm/core.js";

export const logEngine = /* @__PURE__ */ new Engine(fullCore);

/** How a log's rows are read. */
export interface RowRules {
  lenient: boolean;
  layout:
    | (Partial<Record<"time" | "level" | "message", string | undefined>> & {
        levels?: Readonly<Record<string, string>> | undefined;
      })
    | undefined;
}

/** Bytes of a log. Operations on the same one, in a row, copy it into the core only once. */
export interface SegmentText {
  rules: RowRules;
  bytes: Uint8Array;
  /** The rows of the segment, and where `bytes` start in it. */
  index: RowIndex;
  base: number;
}

export interface Inputs {
  text?: SegmentText;
  /** Row numbers. */
  rows?: Uint32Array;
  texts?: readonly string[];
}

export interface Outputs {
  words: Uint32Array<ArrayBuffer>;
  moreWords: Uint32Array<ArrayBuffer>;
  doubles: Float64Array<ArrayBuffer>;
  bytes: Uint8Array<ArrayBuffer>;
  numbers: [number, number, number, number];
}

const OUTPUT_WORDS = 12;

/** What each instance was last given. The text is in a WeakSet so that it can be collected. */
const given = new WeakMap<Core, { rules: string; text: WeakSet<SegmentText> }>();

export function write(core: Core, items: Uint8Array | Uint32Array, makeRoom: (exports: Exports) => number): void {
  const address = core.call(makeRoom) >>> 0;
  core.bytes.set(new Uint8Array(items.buffer, items.byteOffset, items.byteLength), address);
}

function writeTexts(core: Core, texts: readonly string[]): void {
  const encoded = texts.map((text) => new TextEncoder().encode(text));
  const joined = new Uint8Array(encoded.reduce((sum, { length }) => sum + length + 1, 0)).fill(SEPARATOR);
  let at = 0;
  for (const bytes of encoded) {
    joined.set(bytes, at);
    at += bytes.length + 1;
  }
  write(core, joined.subarray(0, -1), (exports) => exports.log_arguments(joined.length - 1));
}

function writeSegment(core: Core, text: SegmentText): void {
  const last = given.get(core);
  if (last?.text.has(text)) return;
  const { lenient, layout } = text.rules;
  const levels = Object.entries(layout?.levels ?? {}).flat();
  const fields = [layout?.time ?? "", layout?.level ?? "", layout?.message ?? "", ...levels];
  const rules = JSON.stringify([lenient, layout && fields]);
  if (rules !== last?.rules) {
    writeTexts(core, fields);
    core.call((exports) => exports.log_configure(Number(lenient), Number(layout !== undefined), DEFAULT_MAX_DEPTH));
  }
  write(core, text.bytes, (exports) => exports.log_bytes(text.bytes.length, text.base));
  const { index, batches } = text.index;
  write(core, index, (exports) => exports.log_index_words(index.length));
  if (batches) {
    write(core, batches.runs, (exports) => exports.log_row_numbers(batches.runs.length));
    writeTexts(core, batches.wrappers);
    core.call((exports) => exports.log_batches());
  }
  given.set(core, { rules, text: new WeakSet([text]) });
}

export function callLog({ text, rows, texts }: Inputs, operation: (exports: Exports) => number): Outputs {
  return logEngine.use((core) => {
    if (text) writeSegment(core, text);
    if (rows) write(core, rows, (exports) => exports.log_row_numbers(rows.length));
    if (texts) writeTexts(core, texts);
    const address = core.call(operation) >>> 0;
    const { buffer } = core.bytes;
    const outputs = new Uint32Array(buffer, address, OUTPUT_WORDS);
    const copy = (place: number, itemBytes: number): ArrayBuffer => {
      const [start = 0, length = 0] = outputs.subarray(2 * place);
      return buffer.slice(start, start + length * itemBytes);
    };
    return {
      words: new Uint32Array(copy(0, 4)),
      moreWords: new Uint32Array(copy(1, 4)),
      doubles: new Float64Array(copy(2, 8)),
      bytes: new Uint8Array(copy(3, 1)),
      numbers: [...outputs.subarray(8)] as Outputs["numbers"],
    };
  });
}
