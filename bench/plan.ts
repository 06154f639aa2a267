// What a run of the benchmark measures, and at what size.

import type { Settings } from "./suites/index.js";

export interface Plan extends Pick<Settings, "megabytes" | "arrayMegabytes" | "rounds"> {
  /** The names of the NDJSON files to fetch. With none, samples are generated. */
  files: string[];
  /** Shrinks the inputs whose size no flag sets. */
  scale: number;
}

export const FULL = { rounds: 7, megabytes: 16, fetchMegabytes: 32, arrayMegabytes: 256, scale: 1 };
/** Enough to see that everything runs, and to spot a large change. */
export const QUICK = { rounds: 3, megabytes: 4, fetchMegabytes: 4, arrayMegabytes: 16, scale: 0.1 };
