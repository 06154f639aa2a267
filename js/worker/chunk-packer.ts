import { type Chunk, toBytes } from "../chunk.js";
import { joinBytes } from "../join-bytes.js";
import { PARCEL_BYTES, type Piece } from "./protocol.js";
import type { Packer } from "./sender.js";

/**
 * Cuts large chunks up and joins small ones, for the way to the worker. Bytes are copied and the copy is transferred:
 * a chunk is its source's, which may reuse it, or share its buffer with others.
 */
export class ChunkPacker implements Packer<Piece> {
  heldBytes = 0;
  isOver = false;
  #rest: string | Uint8Array = "";
  /** Runs of text and of bytes, by turns. */
  #runs: (string | Uint8Array<ArrayBuffer>[])[] = [];

  feed(chunk: Chunk): void {
    this.#rest = typeof chunk === "string" ? chunk : toBytes(chunk);
  }

  end(): void {
    this.isOver = true;
  }

  step(): boolean {
    const rest = this.#rest;
    if (rest.length === 0) return false;
    const runs = this.#runs;
    const last = runs.at(-1);
    if (typeof rest === "string") {
      const text = rest.slice(0, PARCEL_BYTES);
      if (typeof last === "string") runs[runs.length - 1] = last + text;
      else runs.push(text);
      this.#rest = rest.slice(PARCEL_BYTES);
    } else {
      // Not `slice`, which on a Node.js Buffer copies nothing.
      const bytes = new Uint8Array(rest.subarray(0, PARCEL_BYTES));
      if (Array.isArray(last)) last.push(bytes);
      else runs.push([bytes]);
      this.#rest = rest.subarray(bytes.length);
    }
    this.heldBytes += rest.length - this.#rest.length;
    return true;
  }

  take(transfer: ArrayBuffer[]): Piece[] {
    const pieces = this.#runs.map((run) => (typeof run === "string" ? run : joinBytes(run)));
    for (const piece of pieces) if (typeof piece !== "string") transfer.push(piece.buffer);
    this.#runs = [];
    this.heldBytes = 0;
    return pieces;
  }

  close(): void {
    this.#rest = "";
  }
}
