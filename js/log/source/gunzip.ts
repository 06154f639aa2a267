// Gzip as logs really come in it (RFC 1952): often several members, joined by `cat` or by a shipper that appends, and
// sometimes padded with zeros.
//
// DecompressionStream fails on both, and drops its last output when it does. fflate's own Gunzip fails on padding and
// checks no checksum. So fflate inflates each member, and what lies between members is read here.

import { Inflate } from "fflate/browser";
import { extendChecksum } from "../../engine/log.js";
import { StreamError } from "../../errors.js";
import { joinBytes } from "../../join-bytes.js";

type Bytes = Uint8Array<ArrayBuffer>;

const FIXED_HEADER_BYTES = 10;
const MAX_HEADER_BYTES = 256 * 1024;
const TRAILER_BYTES = 8;
const HAS_HEADER_CHECKSUM = 2;
const HAS_EXTRA = 4;
const HAS_NAME = 8;
const HAS_COMMENT = 16;

const damaged = (problem: string): StreamError =>
  new StreamError(
    "format",
    `The gzip data is damaged (${problem}), so rows may be wrong or missing. Get the file again.`,
  );

/**
 * The input that `inflate` has not used, once it has met its last block. fflate tells that only in its private members,
 * so a test in `tests/node/log/sources.test.js` holds them to what is assumed here.
 */
export function leftOver(inflate: Inflate): Uint8Array | undefined {
  const { s: state, p: input } = inflate as unknown as { s: { f?: number; l?: unknown; p: number }; p: Uint8Array };
  const { f: isLastBlock, l: openBlock, p: usedBits } = state;
  return isLastBlock && !openBlock ? input.subarray(Math.ceil(usedBits / 8)) : undefined;
}

/** The length of the header that starts `bytes`. If it is not all there, the length is more than theirs. */
function headerLength(bytes: Uint8Array): number {
  const [first, second = 0x8b, method = 8, flags = 0] = bytes;
  if (first !== 0x1f || second !== 0x8b || method !== 8) throw damaged("what follows its end is not gzip");
  let length = FIXED_HEADER_BYTES;
  if (flags & HAS_EXTRA) length += 2 + (bytes[length] ?? 0) + 256 * (bytes[length + 1] ?? 0);
  for (const hasText of [flags & HAS_NAME, flags & HAS_COMMENT]) {
    const end = bytes.indexOf(0, length);
    if (hasText) length = end < 0 ? Infinity : end + 1;
  }
  return flags & HAS_HEADER_CHECKSUM ? length + 2 : length;
}

export class Gunzip {
  readonly #onBytes: (bytes: Bytes) => void;
  /** Absent between members. */
  #member: { inflate: Inflate; checksum: number; length: number } | undefined;
  /** The start of a header or of a trailer. */
  #held: Uint8Array = new Uint8Array();

  constructor(onBytes: (bytes: Bytes) => void) {
    this.#onBytes = onBytes;
  }

  /** The output can be a thousand times as large. */
  push(input: Bytes): void {
    let bytes: Uint8Array = joinBytes([this.#held as Bytes, input]);
    for (let rest = this.#step(bytes); rest; rest = this.#step(bytes)) bytes = rest;
    if (bytes.length > MAX_HEADER_BYTES) throw damaged("a header does not end");
    this.#held = bytes;
  }

  end(): void {
    if (!this.#member && this.#held.length === 0) return;
    throw new StreamError("truncated", "The gzip data is cut off, so the log's end is missing. Get the file again.");
  }

  /** Reads the next part of the file, and returns what follows it, or nothing if more must come first. */
  #step(bytes: Uint8Array): Uint8Array | undefined {
    if (bytes.length === 0) return undefined;
    const member = this.#member;
    if (!member) return this.#startMember(bytes);
    if (!leftOver(member.inflate)) {
      try {
        member.inflate.push(bytes);
      } catch (error) {
        throw error instanceof StreamError ? error : damaged((error as Error).message);
      }
      return leftOver(member.inflate) ?? new Uint8Array();
    }
    if (bytes.length < TRAILER_BYTES) return undefined;
    const trailer = new DataView(bytes.buffer, bytes.byteOffset);
    if (trailer.getUint32(0, true) !== member.checksum || trailer.getUint32(4, true) !== member.length % 2 ** 32) {
      throw damaged("its checksum is wrong");
    }
    this.#member = undefined;
    return bytes.subarray(TRAILER_BYTES);
  }

  #startMember(bytes: Uint8Array): Uint8Array | undefined {
    const padding = bytes.findIndex((byte) => byte !== 0);
    if (padding !== 0) return bytes.subarray(padding < 0 ? bytes.length : padding);
    const length = headerLength(bytes);
    if (length > bytes.length) return undefined;
    const inflate = new Inflate((output) => {
      member.checksum = extendChecksum(member.checksum, output);
      member.length += output.length;
      this.#onBytes(output as Bytes);
    });
    const member = { inflate, checksum: 0, length: 0 };
    this.#member = member;
    return bytes.subarray(length);
  }
}
