// Unpacks a .gz file with the log's reader. A DecompressionStream fails on a second member, and when it fails it drops
// the output that it has queued.

import { Gunzip } from "../../js/log/source/gunzip.js";

/** Gzip can grow a thousandfold, so little of it is unpacked at a time. */
const SLICE_BYTES = 16 * 1024;
/** How much of a file is unpacked to learn how well it was packed. */
const SAMPLE_BYTES = 4 * SLICE_BYTES;

/** Every byte that can be unpacked, and only then the error, if the file is damaged or cut off. */
export async function* unpack(file: Blob): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  const gunzip = new Gunzip((bytes) => output.push(bytes));
  for (let start = 0; start < file.size; start += SLICE_BYTES) {
    const slice = await file.slice(start, start + SLICE_BYTES).arrayBuffer();
    try {
      gunzip.push(new Uint8Array(slice));
    } finally {
      yield* output.splice(0);
    }
  }
  gunzip.end();
}

/** An estimate from the file's start. The size in a gzip trailer is that of the last member alone. */
export async function unpackedSize(file: Blob): Promise<number> {
  const sample = file.slice(0, SAMPLE_BYTES);
  let bytes = 0;
  try {
    for await (const chunk of unpack(sample)) bytes += chunk.length;
  } catch {
    // A sample is cut off by design, and a run reports any real damage.
  }
  return bytes === 0 ? file.size : Math.round((bytes * file.size) / sample.size);
}
