// A pipe, copied to a temporary file as it comes. The page reads that like any growing file, so a reload loses nothing
// and the command holds none of it in memory.

import { EventEmitter, once } from "node:events";
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { isText } from "../viewer/folder.js";

const LF = 0x0a;

export class Spool {
  readonly path: string;
  size = 0;
  hasEnded = false;
  readonly #changes = new EventEmitter().setMaxListeners(0);

  constructor() {
    // Only its owner can enter the folder.
    const folder = mkdtempSync(join(tmpdir(), "json-sluice-"));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
    this.path = join(folder, "input");
    writeFileSync(this.path, "");
  }

  /** Resolves at the pipe's end. */
  async fill(pipe: Readable): Promise<void> {
    let isPlain: boolean | undefined;
    let lastByte: number | undefined;
    for await (const chunk of pipe as AsyncIterable<Buffer>) {
      isPlain ??= isText(chunk);
      lastByte = chunk.at(-1);
      await this.#append(chunk);
    }
    // The page holds back a last line that has no line end, as one that is still being written.
    if (isPlain && lastByte !== LF) await this.#append(Uint8Array.of(LF));
    this.hasEnded = true;
    this.#changes.emit("change");
  }

  /** Resolves once there are more than `size` bytes, or there will be no more. */
  async passes(size: number): Promise<void> {
    while (this.size <= size && !this.hasEnded) await once(this.#changes, "change");
  }

  /** All of the input, including what is still to come. */
  async *read(): AsyncGenerator<Buffer> {
    for (let start = 0; start < this.size || !this.hasEnded; await this.passes(start)) {
      const end = this.size;
      if (end > start) yield* createReadStream(this.path, { start, end: end - 1 });
      start = end;
    }
  }

  async #append(bytes: Uint8Array): Promise<void> {
    await appendFile(this.path, bytes);
    this.size += bytes.length;
    this.#changes.emit("change");
  }
}
