import type { Chunk } from "../chunk.js";
import { buffersOf, ColumnReader, columnEngine } from "../engine/columns.js";
import type { ColumnsPlan } from "../engine/index.js";
import type { Delivery } from "./posted-outcomes.js";
import type { Packer } from "./sender.js";

/** Fills columns in the worker. Their typed arrays are transferred, and the page hands them on as they are. */
export class ColumnPacker implements Packer<Delivery> {
  readonly #reader: ColumnReader;

  constructor(plan: ColumnsPlan) {
    this.#reader = new ColumnReader(columnEngine, plan);
  }

  get heldBytes(): number {
    return this.#reader.heldBytes;
  }

  get isOver(): boolean {
    return this.#reader.isOver;
  }

  feed(chunk: Chunk): void {
    this.#reader.feed(chunk);
  }

  end(): void {
    this.#reader.end();
  }

  step(): boolean {
    return this.#reader.step();
  }

  take(transfer: ArrayBuffer[]): Delivery[] {
    const { bytes, format } = this.#reader;
    const outcomes = this.#reader.take();
    for (const buffer of buffersOf(outcomes)) transfer.push(buffer);
    return [{ bytes, format, outcomes }];
  }

  close(): void {
    this.#reader.close();
  }
}
