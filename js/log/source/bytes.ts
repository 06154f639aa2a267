// Where a segment's bytes are. Every read goes through here, so the index and its tasks do not know.

import { joinBytes } from "../../join-bytes.js";
import { isObject } from "../../options/check.js";
import { BlobStretchReader, readBlob } from "./blob.js";
import { type Excerpt, isInExcerpt, readExcerpt } from "./excerpt.js";
import { type RemoteFile, readRemote } from "./remote-file.js";

/** It is plain data, so it can be posted to a worker. */
export type ByteSource = Piece | Uint8Array | RemoteFile | Excerpt;

/** A few bytes are kept in memory, where they are cheap to read. More go into a Blob, which a browser can keep on disk. */
export type Piece = Blob | Uint8Array<ArrayBuffer>;

/** The most bytes that a piece keeps in memory. */
export const MEMORY_BYTES = 64 * 1024;

/** The bytes may be overwritten by the next read. An `end` past the source's size stands for its size. */
export type Read = (source: ByteSource, start: number, end: number) => Promise<Uint8Array>;

/** Reads forward through a stretch of one source, which is cheaper than a read for each block. */
export interface StretchReader {
  read: Read;
  close(): void;
}

export const LF = 0x0a;
export const CR = 0x0d;

/** It goes by the members, since a Blob may come from another realm. */
export const isBlob = (data: unknown): data is Blob => isObject(data) && "arrayBuffer" in data && "size" in data;
export const isRemoteFile = (source: ByteSource): source is RemoteFile => "url" in source;
export const lengthOf = (source: ByteSource): number => ("size" in source ? source.size : source.length);

/** An `end` past the source's size stands for its size. */
export async function readBytes(
  source: ByteSource,
  start: number,
  wantedEnd: number,
  signal?: AbortSignal,
): Promise<Uint8Array<ArrayBuffer>> {
  signal?.throwIfAborted();
  if (isBlob(source)) return readBlob(source, start, wantedEnd);
  const end = Math.min(wantedEnd, lengthOf(source));
  if (start >= end) return new Uint8Array();
  if (!("size" in source)) return source.slice(start, end);
  if (isRemoteFile(source)) return readRemote(source, start, end, signal);
  return isInExcerpt(source, start, end)
    ? readExcerpt(source, start, end)
    : readRemote(source.file, start, end, signal);
}

/** The same bytes as a Blob. That of a Blob is made without reading them. */
export async function sliceBytes(source: ByteSource, start: number, end: number, signal?: AbortSignal): Promise<Blob> {
  signal?.throwIfAborted();
  return isBlob(source) ? source.slice(start, end) : new Blob([await readBytes(source, start, end, signal)]);
}

/** For reads of `source`, in rising order, up to `limit`. Any other read works too, at the price of `readBytes`. */
export function openStretch(source: ByteSource, limit: number, signal?: AbortSignal): StretchReader {
  const stretch = isBlob(source) ? new BlobStretchReader(source, limit) : undefined;
  return {
    read(wanted, start, end) {
      signal?.throwIfAborted();
      return stretch && wanted === source ? stretch.read(start, end) : readBytes(wanted, start, end, signal);
    },
    close: () => stretch?.close(),
  };
}

/** A copy, since a chunk's owner may reuse it. */
export function copyOf(chunk: unknown): Uint8Array<ArrayBuffer> {
  if (typeof chunk === "string") return new TextEncoder().encode(chunk) as Uint8Array<ArrayBuffer>;
  if (ArrayBuffer.isView(chunk)) return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength).slice();
  if (typeof (chunk as ArrayBuffer | null)?.byteLength === "number")
    return new Uint8Array(chunk as ArrayBuffer).slice();
  throw new TypeError("A log is made of Blobs, Files, strings or bytes.");
}

export function joinPieces(pieces: readonly Piece[]): Piece {
  const length = pieces.reduce((sum, piece) => sum + lengthOf(piece), 0);
  const [first] = pieces;
  if (first && pieces.length === 1 && (isBlob(first) || length <= MEMORY_BYTES)) return first;
  if (length > MEMORY_BYTES || pieces.some(isBlob)) return new Blob([...pieces]);
  return joinBytes(pieces as Uint8Array<ArrayBuffer>[]);
}

export async function inMemoryIfSmall(piece: Piece): Promise<Piece> {
  return isBlob(piece) && piece.size <= MEMORY_BYTES ? readBytes(piece, 0, piece.size) : piece;
}
