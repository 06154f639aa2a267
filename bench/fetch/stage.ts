// The page's half of the suites on a real fetch. The driver calls these one at a time, and reads the CPU's clocks between them.

import { digest } from "../suites/measure.js";
import type { FetchSuite } from "./suites.js";
import type { Contender, Kept, Task } from "./task.js";

/** A few rows outlive each run, as in an application. Without them the engine forgets their shapes, and is not warm. */
const LASTING_ROWS = 256;
const lasting = new Map<string, unknown[]>();

let task: Task;
let result: Kept = [];
let isOfColumns: boolean;

/** What must be the same for all contenders. Where some make columns, that is the fields of those. */
function values(): unknown[] {
  if (!Array.isArray(result)) return result.picked();
  return isOfColumns ? result.map(task.pick) : result;
}

export const stage = {
  async prepare(taskUrl: string, { keepOneIn = 1, needs }: FetchSuite): Promise<void> {
    isOfColumns = needs === "columns";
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

  digest: (): Promise<string> => digest((consume) => values().forEach(consume)),

  /** Lets go of the result, but for a few rows if the application is named. */
  async drop(application?: string): Promise<void> {
    if (application && Array.isArray(result)) lasting.set(application, result.slice(0, LASTING_ROWS));
    result = [];
  },
};

export type Stage = typeof stage;
