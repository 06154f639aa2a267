// Reads a response's body into one buffer, again and again.
//
// An ordinary reader gets a new buffer for each chunk, and the system must map and clear all that memory. In Chromium
// that was a fifth of the time that a large response took.

import type { Readable } from "./chunks.js";

const FIRST_BYTES = 2 ** 16;
const MOST_BYTES = 2 ** 19;

/** Only a browser fills the buffer directly. Other runtimes make their chunks anyway, and would copy them once more. */
const isBrowser = (): boolean => "isSecureContext" in globalThis;

function byteReaderOf(stream: ReadableStream): ReadableStreamBYOBReader | undefined {
  try {
    return stream.getReader({ mode: "byob" });
  } catch {
    // Not every browser's bodies are byte streams.
    return undefined;
  }
}

/**
 * The same bytes, in chunks that each hold only until the next is asked for. The stream must be the browser's own: a
 * byte stream that a script has made may never answer the last such read.
 */
export function lending(stream: ReadableStream<Uint8Array>): Readable<Uint8Array> {
  const reader = isBrowser() && byteReaderOf(stream);
  if (!reader) return stream;
  let buffer = new ArrayBuffer(FIRST_BYTES);
  const read = async (): Promise<ReadableStreamReadResult<Uint8Array>> => {
    const result = await reader.read(new Uint8Array(buffer));
    if (result.done) return result;
    const { length } = result.value;
    // Each read moves the memory to a new ArrayBuffer.
    buffer = result.value.buffer;
    if (length === buffer.byteLength && length < MOST_BYTES) buffer = new ArrayBuffer(2 * length);
    return result;
  };
  return {
    getReader: () => ({ read, cancel: (reason) => reader.cancel(reason), releaseLock: () => reader.releaseLock() }),
  };
}
