// The page's half of the suites on a real fetch. The driver calls these one at a time, and reads the CPU's clocks between them.

import { digest } from "../suites/measure.js";
import type { Contender, Task } from "./task.js";

/** A few rows outlive each run, as in an application. Without them the engine forgets their shapes, and is not warm. */
const LASTING_ROWS = 256;
const lasting = new Map<string, unknown[]>();

let task: Task;
let result: unknown[] = [];

export const stage = {
  async prepare(taskUrl: string, keepOneIn: number): Promise<void> {
    task = { ...(await import(taskUrl)).default, keepOneIn };
  },

  /** The milliseconds from the import of an application to its last row. */
  async run(application: string): Promise<number> {
    const start = performance.now();
    const read: Contender = (await import(application)).default;
    result = await read(task);
    return performance.now() - start;
  },

  count: async (): Promise<number> => result.length,

  digest: (): Promise<string> => digest((consume) => result.forEach(consume)),

  /** Lets go of the result, but for a few rows if the application is named. */
  async drop(application?: string): Promise<void> {
    if (application) lasting.set(application, result.slice(0, LASTING_ROWS));
    result = [];
  },
};

export type Stage = typeof stage;
