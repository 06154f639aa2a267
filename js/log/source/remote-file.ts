// Reads a remote file by HTTP Range, and never mixes it with another that has taken its place.
//
// An ETag cannot tell a file that grew from one that was replaced, since both get a new one. So a file counts as the
// same only if it is unchanged, or is longer and still has its samples: its first bytes, and those that were its last.
// The check follows the read, so it covers the bytes that were read. It could not come between a response's headers and
// its body anyway: a browser has six connections to a server, and all six might be waiting for a seventh.

import { StreamError } from "../../errors.js";
import { sleep } from "../../fetch/backoff.js";
import { printableUrl } from "../../stream/secrets.js";
import { type Address, type Answer, backOff, send } from "./http.js";

const SAMPLE_BYTES = 4096;
const SETTLE_MILLISECONDS = 200;
const MIN_REQUEST_BYTES = 64 * 1024;
/** The least that can be asked for. Vite's servers take `bytes=0-0` for the whole file. */
export const FIRST_BYTES = { start: 0, end: 2 };

type Signal = AbortSignal | undefined;

/** What a response tells of the whole file. */
interface Version {
  size: number;
  /** The ETag and the Last-Modified date, as far as they can be seen, or "". */
  tag: string;
}

/** Bytes that were seen at an offset. A file that no longer has them there is another file. */
interface Sample {
  offset: number;
  bytes: Uint8Array;
}

/** A file as it was last seen. */
export interface RemoteFile extends Address, Version {
  samples: Sample[];
}

interface Fetched {
  /** Fewer than were asked for only if the file ends sooner. */
  bytes: Uint8Array<ArrayBuffer>;
  /** What each response told of the file. There is at least one, and they differ if it changed meanwhile. */
  versions: Version[];
}

/**
 * The part of the file that a response holds, or `undefined` if it is not of the file's own bytes or does not say.
 * A 200 holds all of it, which is a fair answer if that is no more than `mostBytes`.
 */
export function extentOf(
  { status, headers }: Response,
  mostBytes: number,
): { start: number; end: number; version: Version } | undefined {
  // A proxy that may compress an answer makes its ETag weak.
  const tag = `${headers.get("etag")?.replace(/^W\//, "") ?? ""} ${headers.get("last-modified") ?? ""}`.trim();
  const contentRange = headers.get("content-range") ?? "";
  // An empty file has no ranges: nginx sends all of it, and S3 refuses without giving a size.
  if (status === 416) return { start: 0, end: 0, version: { size: Number(/\d+$/.exec(contentRange)?.[0] ?? 0), tag } };
  if ((headers.get("content-encoding") ?? "identity") !== "identity") return undefined;
  const size = Number(headers.get("content-length") ?? Infinity);
  if (status === 200) return size <= mostBytes ? { start: 0, end: size, version: { size, tag } } : undefined;
  const found = status === 206 && /^bytes (\d+)-(\d+)\/(\d+)$/.exec(contentRange);
  if (!found) return undefined;
  return { start: Number(found[1]), end: Number(found[2]) + 1, version: { size: Number(found[3]), tag } };
}

function changedError(url: string): StreamError {
  const problem = `${printableUrl(url)} has been replaced or truncated since it was opened`;
  return new StreamError("changed", `${problem}. Open it again to read the new file.`);
}

function wrongRangeError(url: string): StreamError {
  const advice = "Check for a proxy that drops the Range header or compresses the answer, and open the log again";
  return new StreamError("format", `${printableUrl(url)} did not send the range that was asked for. ${advice}.`);
}

/** Fetches a range over as many requests as that takes. `first` is the answer to one that has been made already. */
export async function fetchRange(
  address: Address,
  start: number,
  end: number,
  signal: Signal,
  first?: Answer,
): Promise<Fetched> {
  const { url } = address;
  const bytes = new Uint8Array(end - start);
  const versions: Version[] = [];
  let offset = start;
  let limit = end;
  let requestBytes = end - start;

  /** Takes what an answer has of the bytes that are still wanted. Returns false if it is of no use. */
  async function receive({ response, next }: Answer): Promise<boolean> {
    const extent = extentOf(response, end);
    if (!extent) return false;
    versions.push(extent.version);
    limit = Math.min(limit, extent.version.size);
    if (offset >= limit) return true;
    if (extent.start > offset || extent.end <= offset) return false;
    let at = extent.start;
    for (let chunk = await next(); chunk; chunk = await next()) {
      if (at + chunk.length > extent.end) return false;
      const wanted = chunk.subarray(offset - at, limit - at);
      bytes.set(wanted, offset - start);
      offset += wanted.length;
      at += chunk.length;
      if (offset === limit && extent.end > limit) return true;
    }
    if (at === extent.end) return true;
    const problem = `The answer from ${printableUrl(url)} ended early, at byte ${offset}`;
    throw new StreamError("network", `${problem}. Try again, and check any proxy.`);
  }

  // A server may send less than was asked for, and a connection may be cut. Either way the rest is asked for.
  // One answer of no use is forgiven, such as the whole file from a cache that does not hold it yet.
  for (let failures = 0, wasUseless = false, given = first; offset < limit; given = undefined) {
    const before = offset;
    try {
      const answer =
        given ??
        (await send(address, { signal, range: { start: offset, end: Math.min(limit, offset + requestBytes) } }));
      const isUseless = !(await receive(answer).finally(answer.close));
      if (isUseless && wasUseless) throw wrongRangeError(url);
      if (isUseless) offset = before;
      wasUseless = isUseless;
      if (!isUseless) failures = 0;
    } catch (error) {
      failures = offset > before ? 1 : failures + 1;
      // A browser drops what it holds of a body that breaks off, so a large answer may be lost whole each time.
      if (offset === before) requestBytes = Math.max(MIN_REQUEST_BYTES, Math.ceil(requestBytes / 4));
      await backOff(error, failures, signal);
    }
  }
  return { bytes: bytes.subarray(0, offset - start), versions };
}

async function hasSample(address: Address, { offset, bytes }: Sample, signal: Signal): Promise<boolean> {
  const found = (await fetchRange(address, offset, offset + bytes.length, signal)).bytes;
  return bytes.every((byte, at) => byte === found[at]);
}

/** Whether every version is `known`, or what it has grown into. Where there is no tag, the samples alone can tell. */
async function isSameFile(known: RemoteFile, versions: Version[], signal: Signal): Promise<boolean> {
  if (known.size === 0) return true;
  if (versions.some(({ size, tag }) => size < known.size || (size === known.size && tag !== known.tag))) return false;
  if (known.tag && versions.every(({ size }) => size === known.size)) return true;
  return (await Promise.all(known.samples.map((sample) => hasSample(known, sample, signal)))).every(Boolean);
}

/**
 * `read` gives nothing if the file seems to be another. That is believed the second time: a cache may give a stale
 * answer, and a write sets a file's date just before its size, where a server can look between the two.
 */
async function unlessChanged<T>(
  file: RemoteFile,
  signal: Signal,
  read: (known: RemoteFile) => Promise<T | false>,
): Promise<T> {
  // A copy stays as it is if the file is found to have grown while a request is under way.
  const known = { ...file };
  const first = await read(known);
  if (first) return first;
  await sleep(SETTLE_MILLISECONDS, signal ?? new AbortController().signal);
  const second = await read(known);
  if (second) return second;
  throw changedError(file.url);
}

export function readRemote(
  file: RemoteFile,
  start: number,
  end: number,
  signal: Signal,
): Promise<Uint8Array<ArrayBuffer>> {
  return unlessChanged(file, signal, async (known) => {
    const { bytes, versions } = await fetchRange(known, start, end, signal);
    return (await isSameFile(known, versions, signal)) && bytes;
  });
}

/** The file whose first bytes are `head`. */
export async function describeFile(address: Address, head: Fetched, signal: Signal): Promise<RemoteFile> {
  const samples = [{ offset: 0, bytes: head.bytes.slice(0, SAMPLE_BYTES) }];
  const file = { ...address, ...(head.versions[0] as Version), samples };
  if (head.versions.length > 1 && !(await isSameFile(file, head.versions, signal))) throw changedError(file.url);
  const offset = Math.max(0, file.size - SAMPLE_BYTES);
  const isWhole = head.bytes.length >= file.size;
  const bytes = isWhole ? head.bytes.slice(offset, file.size) : await readRemote(file, offset, file.size, signal);
  samples.push({ offset, bytes });
  return file;
}

/** Brings `file` up to the size that it has now. */
export async function checkGrowth(file: RemoteFile, signal: Signal): Promise<void> {
  const { size, tag, samples } = await unlessChanged(file, signal, async (known) => {
    const version = (await fetchRange(known, FIRST_BYTES.start, FIRST_BYTES.end, signal)).versions.at(-1) as Version;
    if (version.size <= known.size) return (await isSameFile(known, [version], signal)) && known;
    const offset = Math.max(0, version.size - SAMPLE_BYTES);
    const { bytes, versions } = await fetchRange(known, offset, version.size, signal);
    const isSame = offset + bytes.length === version.size && (await isSameFile(known, [version, ...versions], signal));
    // A file that was empty has no first sample yet, and takes the first bytes that are seen of it.
    const first = known.size === 0 ? [] : known.samples.slice(0, 1);
    return isSame && { ...known, ...version, samples: [...first, { offset, bytes }] };
  });
  if (size > file.size) Object.assign(file, { size, tag, samples });
}
