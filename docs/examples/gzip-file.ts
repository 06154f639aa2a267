import { parse } from "json-sluice";

/**
 * The records of a `.jsonl.gz` file, from an `<input type="file">` or from `fs.openAsBlob`.
 *
 * In a browser, a DecompressionStream fails on a second gzip member. When it fails, on a cut file too, it drops the
 * output that it has queued, so some good records before the error are lost.
 */
export function readGzip(file: Blob): AsyncIterable<unknown> {
  return parse(file.stream().pipeThrough(new DecompressionStream("gzip")));
}
