// The work that is done a segment at a time, in a worker or without one. What goes in and out can be posted.

import type { PostedError } from "../worker/thread.js";
import { SLACK_BYTES } from "./index/boundaries.js";
import { indexRange } from "./index/range.js";
import { copyRows } from "./index/rows.js";
import { findFields, search } from "./query/evaluate.js";
import { type ByteSource, lengthOf, openStretch, type Read, readBytes } from "./source/bytes.js";
import { countRows } from "./summary/histogram.js";
import { sumPatterns } from "./summary/patterns.js";
import { tally } from "./summary/tally.js";

const TASKS = { index: indexRange, findFields, search, count: countRows, tally, patterns: sumPatterns, copy: copyRows };

export type TaskName = keyof typeof TASKS;
export type Input<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type Output<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;

/** Tasks on neighbouring segments, which are cheaper to read together. */
export interface Batch {
  id: number;
  name: TaskName;
  inputs: Input<TaskName>[];
}

/** What the pool tells a worker, after the first message, which is the compiled core. */
export type Instruction = Batch | { cancel: number };
export type Reply = { id: number } & ({ outputs: unknown[] } | PostedError);

const MIN_BATCH_BYTES = 2 * 2 ** 20;
const MAX_BATCH_BYTES = 48 * 2 ** 20;

/** The bytes that a task is likely to read. */
export function stretchOf(input: Input<TaskName>): { source: ByteSource; start: number; end: number } {
  if ("part" in input) return input.part.segment;
  return { source: input.source, start: input.from, end: Math.min(input.to + SLACK_BYTES, lengthOf(input.source)) };
}

function bytesOf(input: Input<TaskName>): number {
  const { start, end } = stretchOf(input);
  return end - start;
}

/**
 * Groups tasks on one source, of which `width` groups run at once. Large batches are cheapest, but the first are small so
 * that results come at once, and the last so that the workers finish together.
 */
export function planBatches<T extends Input<TaskName>>(
  inputs: readonly T[],
  width: number,
): { inputs: T[]; bytes: number }[] {
  const total = inputs.reduce((sum, input) => sum + bytesOf(input), 0);
  const batches: { inputs: T[]; bytes: number }[] = [];
  let planned = 0;
  let room = 0;
  let source: ByteSource | undefined;
  for (const input of inputs) {
    let batch = batches.at(-1);
    if (!batch || batch.bytes >= room || stretchOf(input).source !== source) {
      room = Math.min(4 * planned, MAX_BATCH_BYTES, Math.max(MIN_BATCH_BYTES, (total - planned) / width));
      source = stretchOf(input).source;
      batch = { inputs: [], bytes: 0 };
      batches.push(batch);
    }
    batch.inputs.push(input);
    batch.bytes += bytesOf(input);
    planned += bytesOf(input);
  }
  return batches;
}

export async function runBatch(
  { name, inputs }: Batch,
  signal: AbortSignal,
  beforeEach?: () => Promise<void> | undefined,
): Promise<unknown[]> {
  const { source, end } = stretchOf(inputs.at(-1) as Input<TaskName>);
  const stretch = inputs.length > 1 ? openStretch(source, end, signal) : undefined;
  const read: Read = stretch?.read ?? ((...range) => readBytes(...range, signal));
  const outputs: unknown[] = [];
  try {
    for (const input of inputs) {
      await beforeEach?.();
      signal.throwIfAborted();
      outputs.push(await TASKS[name](input as never, read));
    }
    return outputs;
  } finally {
    stretch?.close();
  }
}
