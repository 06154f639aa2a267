// How a log's bytes are to be read, as far as its options and its first bytes tell.

import { isArrayStart, type RowRules } from "../../engine/log.js";
import { StreamError } from "../../errors.js";
import { decodeUtf8 } from "../../text.js";
import type { Layout, LogOptions } from "../types.js";

/** `lines` end with LF, CRLF or CR. `feeds` end with LF or CRLF, as grep counts them. An `array` has items instead. */
export type Framing = "lines" | "feeds" | "array";

/** Plain data, so that it can be posted to a worker. */
export interface Reading extends RowRules {
  layout: Layout | undefined;
  framing: Framing;
}

/** How much of a log's start decides its framing. */
export const HEAD_BYTES = 64 * 1024;

export function readingOf({ layout, lenient = false }: LogOptions): Reading {
  if (!layout) return { lenient, layout: undefined, framing: "lines" };
  return { lenient, layout: layout === "auto" ? {} : { ...layout }, framing: "feeds" };
}

/** `undefined` if more must be seen, which is never so once `head` is whole or has `HEAD_BYTES`. */
export function framingOf(head: Uint8Array, reading: Reading, isWhole: boolean): Framing | undefined {
  if (!reading.layout) return "lines";
  const isEnough = isWhole || head.length >= HEAD_BYTES;
  const text = decodeUtf8(head);
  const isArray = isArrayStart(head, reading) ?? (isEnough ? text.includes("[") : undefined);
  if (isArray !== false) return isArray && "array";
  if (text.includes("\n")) return "feeds";
  // Records with only a CR between them, as classic Mac OS saved text.
  if (text.includes("}\r{")) return "lines";
  if (!isEnough) return undefined;
  // Among lines of text a CR may be a progress bar's, until so much has come with no LF. A last one may start a CRLF.
  return text.slice(0, -1).includes("\r") ? "lines" : "feeds";
}

export const GZIP_MARK_BYTES = 2;
export const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;

const UTF_16 = "UTF-16 or UTF-32, not UTF-8. Save it as UTF-8, or convert it with iconv";

/** What a file can be in place of a log. Each pattern is tried on its first bytes, as the characters of those codes. */
const OTHER_FORMATS: [start: RegExp, code: "format" | "encoding", problem: string][] = [
  [
    /^.\x8b\cH/s,
    "format",
    "compressed with gzip. Give all of it to openLog() or end(), which unpack one layer of gzip",
  ],
  [/^\x28\xb5\x2f\xfd|^[\x50-\x5f]\x2a\x4d\cX/, "format", "compressed with zstd. Unpack it first, with zstd -d"],
  [/^BZh[1-9]1AY/, "format", "compressed with bzip2. Unpack it first, with bunzip2"],
  [/^\xfd7zXZ/, "format", "compressed with xz. Unpack it first, with unxz"],
  [/^\cD\x22\x4d\cX/, "format", "compressed with lz4. Unpack it first, with lz4 -d"],
  [/^PK\cC\cD/, "format", "a zip archive. Unpack it, and open the files in it"],
  [/^7z\xbc\xaf/, "format", "a 7z archive. Unpack it, and open the files in it"],
  [/^.{257}ustar(\0| {2}\0)/s, "format", "a tar archive. Unpack it, and open the files in it"],
  [/^(\xff\xfe|\xfe\xff|\0\0\xfe\xff)/, "encoding", UTF_16],
  [/^\0{0,3}([ -~\t\r\n]\0{1,3}){4}/, "encoding", UTF_16],
];

/** Throws if a log that starts with `head` is compressed, or is not UTF-8. */
export function checkStart(head: Uint8Array): void {
  const start = String.fromCharCode(...head.subarray(0, 512));
  const [, code, problem] = OTHER_FORMATS.find(([pattern]) => pattern.test(start)) ?? [];
  if (code) throw new StreamError(code, `The log is ${problem}.`, { line: 1, offset: 0 });
}
