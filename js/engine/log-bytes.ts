// The operations on a log's bytes that have not been indexed yet.

import { INPUT_BYTES } from "../generated/shared.js";
import { decodeUtf8 } from "../text.js";
import { callLog, type Inputs, logEngine, type Outputs, type RowRules, write } from "./log-call.js";
import { NO_ROWS, type RowIndex } from "./log-index.js";

const unindexed = (bytes: Uint8Array, rules: RowRules): Inputs => ({
  text: { rules, bytes, index: NO_ROWS, base: 0 },
});

/** What `Index::write_extras` has written. */
function extrasOf(json: Uint8Array): Pick<RowIndex, "batches" | "findings"> {
  if (json.length === 0) return {};
  const { runs, wrappers, guessedTimes, unknownScales } = JSON.parse(decodeUtf8(json));
  return {
    batches: runs.length > 0 ? { runs: Uint32Array.from(runs), wrappers } : undefined,
    findings: { guessedTimes: new Map(guessedTimes), unknownScales: new Map(unknownScales) },
  };
}

function rowIndexOf({ words, moreWords, doubles, bytes, numbers }: Outputs, rules: RowRules): RowIndex {
  const [lineEnds, badCount] = numbers;
  return { index: words, times: doubles, writers: rules.layout && moreWords, lineEnds, badCount, ...extrasOf(bytes) };
}

/** `bytes` are whole lines. */
export function indexLines(bytes: Uint8Array, rules: RowRules): RowIndex {
  return rowIndexOf(
    callLog(unindexed(bytes, rules), (exports) => exports.log_index_lines()),
    rules,
  );
}

/** Indexes the whole items of an array that start before `limit`, and tells how many bytes that `used`. */
export function indexItems(
  bytes: Uint8Array,
  rules: RowRules,
  { limit, isInside, isLast }: { limit: number; isInside: boolean; isLast: boolean },
): RowIndex & { used: number; isInside: boolean } {
  const outputs = callLog(unindexed(bytes, rules), (exports) =>
    exports.log_index_items(limit, Number(isInside), Number(isLast)),
  );
  const [, , used, endsInside] = outputs.numbers;
  return { ...rowIndexOf(outputs, rules), used, isInside: endsInside === 1 };
}

/** Whether a log that starts so is one JSON array or has indented records, or `undefined` if that depends on what follows. */
export function isArrayStart(head: Uint8Array, rules: RowRules): boolean | undefined {
  const [isKnown, isArray] = callLog(unindexed(head, rules), (exports) => exports.log_is_array()).numbers;
  return isKnown === 1 ? isArray === 1 : undefined;
}

/** Of a line without its line end: whether its wrapper goes on with the record, and the number of its stream, or 0. */
export function pieceOf(line: Uint8Array, rules: RowRules): { isPartial: boolean; stream: number } {
  const [isPartial, stream] = callLog(unindexed(line, rules), (exports) => exports.log_piece()).numbers;
  return { isPartial: isPartial === 1, stream };
}

/** The number in the index of the level with this name, however it is spelled, or 0. */
export function levelNumberOf(name: string): number {
  return callLog({ texts: [name] }, (exports) => exports.log_level()).numbers[0];
}

/** The time that a JSON value stands for, or NaN. One that names no zone is read as UTC. */
export function readTime(json: string): number {
  return callLog({ texts: [json] }, (exports) => exports.log_time()).doubles[0] as number;
}

/** The CRC-32 of the bytes that gave `checksum`, followed by `bytes`. That of no bytes is 0. */
export function extendChecksum(checksum: number, bytes: Uint8Array): number {
  return logEngine.use((core) => {
    let extended = checksum;
    for (let at = 0; at < bytes.length; at += INPUT_BYTES) {
      const slice = bytes.subarray(at, at + INPUT_BYTES);
      write(core, slice, (exports) => exports.log_arguments(slice.length));
      extended = core.call((exports) => exports.log_checksum(extended)) >>> 0;
    }
    return extended;
  });
}
