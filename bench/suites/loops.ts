// The loops that people write by hand around JSON.parse.

import { type Bytes, readEach } from "./input.js";
import type { Consume } from "./measure.js";

export async function* usualLoop(stream: ReadableStream<Bytes>): AsyncGenerator<unknown> {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() as string;
    for (const line of lines) if (line) yield JSON.parse(line);
  }
  if (rest) yield JSON.parse(rest);
}

export async function splitLoop(stream: ReadableStream<Bytes>, consume: Consume): Promise<void> {
  const decoder = new TextDecoder();
  let rest = "";
  await readEach(stream, (chunk) => {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
    rest = lines.pop() as string;
    for (const line of lines) if (line) consume(JSON.parse(line));
  });
  if (rest) consume(JSON.parse(rest));
}

/** Decodes each chunk's whole lines in one non-streaming call, which is the decoder's fastest path. */
export async function readWholeLines(stream: ReadableStream<Bytes>, use: (lines: string) => void): Promise<void> {
  const decoder = new TextDecoder();
  let buffer = new Uint8Array(0);
  let held = 0;
  await readEach(stream, (chunk) => {
    if (held + chunk.length > buffer.length) {
      const larger = new Uint8Array(2 * (held + chunk.length));
      larger.set(buffer);
      buffer = larger;
    }
    buffer.set(chunk, held);
    const lastFeed = chunk.lastIndexOf(10);
    const end = lastFeed < 0 ? 0 : held + lastFeed + 1;
    held += chunk.length - end;
    if (end > 0) use(decoder.decode(buffer.subarray(0, end)));
    buffer.copyWithin(0, end, end + held);
  });
  if (held > 0) use(`${decoder.decode(buffer.subarray(0, held))}\n`);
}

export function indexOfLoop(stream: ReadableStream<Bytes>, consume: Consume): Promise<void> {
  return readWholeLines(stream, (lines) => {
    for (let start = 0; start < lines.length; ) {
      const end = lines.indexOf("\n", start);
      if (end > start) consume(JSON.parse(lines.slice(start, end)));
      start = end + 1;
    }
  });
}

/** It fails on a blank line, and is given none. */
function joinLoop(stream: ReadableStream<Bytes>, consume: Consume): Promise<void> {
  return readWholeLines(stream, (lines) => {
    for (const value of JSON.parse(`[${lines.slice(0, -1).replaceAll("\n", ",")}]`)) consume(value);
  });
}

/** "The best JavaScript loop" is the fastest of these, input by input. */
export const FAST_LOOPS = { "split loop": splitLoop, "indexOf loop": indexOfLoop, "join loop": joinLoop };
