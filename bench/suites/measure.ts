// Runs contenders in turns, after checking that they agree.

export interface Sample {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Settings {
  /** NDJSON files. */
  samples: Sample[];
  /** Each is repeated to at least this size. */
  megabytes: number;
  /** The size of the one large array. */
  arrayMegabytes: number;
  rounds: number;
  /** Counts a chunk's line feeds with SIMD and does nothing else: the floor under every parser. */
  scan?: (chunk: Uint8Array) => number;
}

/** One input, and each contender's median time on it in milliseconds. */
export interface Row {
  name: string;
  bytes: number;
  rounds: number;
  times: Record<string, number>;
}

/** A ratio to show: the time of the fastest of `rivals` over the time of `ours`. */
export interface Comparison {
  label: string;
  ours: string;
  rivals: string[];
}

export interface Suite {
  id: string;
  title: string;
  comparisons: Comparison[];
  run(settings: Settings): AsyncGenerator<Row>;
}

export type Consume = (value: unknown) => void;
export type Contender = (consume: Consume) => Promise<void> | void;

/** The contender that yields no values, and so has none to check. */
export const BARE_SCAN = "bare SIMD scan";

/** A contender this slow is timed once: its noise is small beside its distance from the rest. */
const SLOW_MILLISECONDS = 2000;

export async function digest(contender: Contender): Promise<string> {
  let count = 0;
  let hash = 0;
  await contender((value) => {
    const text = JSON.stringify(value);
    for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
    count++;
  });
  return `${count} values with hash ${hash}`;
}

/** Recent values stay reachable, as in an application, so the engine must make them and its collector move them. */
const KEPT_VALUES = 256;
const kept: unknown[] = new Array(KEPT_VALUES).fill(null);
let nextKept = 0;

export const keep: Consume = (value) => {
  kept[nextKept] = value;
  nextKept = (nextKept + 1) % KEPT_VALUES;
};

export async function time(contender: Contender): Promise<number> {
  await new Promise((resolve) => setTimeout(resolve));
  const start = performance.now();
  await contender(keep);
  return performance.now() - start;
}

export function median(numbers: number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1] as number;
}

/** Every contender, once a round. Each round starts one later, so that none always pays for the same one's garbage. */
export function* inTurns<T>(contenders: T[], rounds: number): Generator<T> {
  for (let round = 0; round < rounds; round++) {
    const first = round % contenders.length;
    yield* [...contenders.slice(first), ...contenders.slice(0, first)];
  }
}

export async function race(
  name: string,
  bytes: number,
  contenders: Record<string, Contender>,
  rounds: number,
): Promise<Row> {
  const entries = Object.entries(contenders).map(([label, run]) => ({ label, run, times: [] as number[] }));
  let expected: string | undefined;
  for (const { label, run } of entries.filter(({ label }) => label !== BARE_SCAN)) {
    const got = await digest(run);
    expected ??= got;
    if (got !== expected) throw new Error(`${name}: ${label} gave ${got}, and ${entries[0]?.label} gave ${expected}.`);
  }
  for (const { run, times } of inTurns(entries, rounds)) {
    if ((times[0] ?? 0) < SLOW_MILLISECONDS) times.push(await time(run));
  }
  return { name, bytes, rounds, times: Object.fromEntries(entries.map(({ label, times }) => [label, median(times)])) };
}

/** How many times as fast ours is, or `undefined` if the row lacks a contender. */
export function ratio({ times }: Row, { ours, rivals }: Comparison): number | undefined {
  const value = Math.min(...rivals.map((rival) => times[rival] ?? Number.NaN)) / (times[ours] ?? Number.NaN);
  return Number.isNaN(value) ? undefined : value;
}

export function geometricMean(numbers: number[]): number {
  return Math.exp(numbers.reduce((sum, number) => sum + Math.log(number), 0) / numbers.length);
}
