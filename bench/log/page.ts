// The benchmark's page: the library and the JavaScript loops, each reading the same File.

import { LEVELS, Log, type LogOptions, type LogView, openLog } from "json-sluice/log";
import { FAST_LOOPS } from "../suites/loops.js";

/** How long a contender took, and what it found, as numbers that all must agree on. */
export interface Run {
  milliseconds: number;
  answer: number[];
}

interface Entry {
  time: string;
  level: string;
  service: string;
  msg: string;
  status?: number;
}

/** A task's timed work is over when it returns this, which then works out its answer. */
type Answer = () => Promise<number[]> | number[];

interface Task {
  /** What a loop does with each record. */
  loop(): { visit(entry: Entry): void; answer: Answer };
  library(options: LogOptions): Promise<Answer>;
}

/** The width that the library chooses for the sample's three hours. The loop is spared finding it. */
const BUCKET_MILLISECONDS = 300_000;
const LEVEL_NUMBERS = new Map<string, number>(LEVELS.map((level, at) => [level, at]));

export const chosenFile = (): File => document.querySelector("input")?.files?.[0] as File;
const checksumOf = (numbers: number[]): number => numbers.reduce((sum, number) => (sum + number) % 2 ** 40, 0);
const answerOf = (entries: Entry[]): number[] => [
  entries.length,
  checksumOf(entries.map(({ time }) => Date.parse(time))),
];

let log: Log;

async function reopen(options: LogOptions): Promise<void> {
  log?.close();
  log = await openLog(chosenFile(), options);
}

function filterTask(keeps: (entry: Entry) => boolean, filter: () => Promise<LogView>): Task {
  return {
    loop() {
      const kept: Entry[] = [];
      return { visit: (entry) => keeps(entry) && kept.push(entry), answer: () => answerOf(kept) };
    },
    async library() {
      const matches = await filter();
      return async () => answerOf((await matches.rows(0, matches.count)).map((row) => row.value as Entry));
    },
  };
}

/** The loops know the log's layout beforehand, and test only the one field that can match, so they do less than we do. */
const TASKS = {
  index: {
    loop() {
      let count = 0;
      return { visit: () => count++, answer: () => [count] };
    },
    async library(options) {
      await reopen(options);
      return () => [log.count];
    },
  },
  layout: {
    loop() {
      const times: number[] = [];
      const levels: (number | undefined)[] = [];
      const visit = ({ time, level }: Entry): void => {
        times.push(Date.parse(time));
        levels.push(LEVEL_NUMBERS.get(level));
      };
      return { visit, answer: () => [times.length, times.at(-1) as number, levels.at(-1) as number] };
    },
    async library(options) {
      await reopen({ ...options, layout: "auto" });
      return async () => {
        const [last] = await log.rows(log.count - 1, log.count);
        return [log.count, last?.time as number, LEVEL_NUMBERS.get(last?.level as string) as number];
      };
    },
  },
  level: filterTask(
    ({ level }) => level === "error",
    () => log.filter({ query: "level:error" }),
  ),
  histogram: {
    loop() {
      const buckets = new Map<number, number[]>();
      const visit = ({ time, level }: Entry): void => {
        const bucket = Math.floor(Date.parse(time) / BUCKET_MILLISECONDS);
        let counts = buckets.get(bucket);
        if (!counts) {
          counts = new Array<number>(LEVELS.length + 1).fill(0);
          buckets.set(bucket, counts);
        }
        const group = LEVEL_NUMBERS.get(level) ?? LEVELS.length;
        counts[group] = (counts[group] as number) + 1;
      };
      return { visit, answer: () => [...buckets.values()].flat() };
    },
    async library() {
      // A log remembers its last histogram, but each round opens a new one.
      const { buckets } = await log.histogram();
      return () => buckets.flat();
    },
  },
  countBy: {
    loop() {
      const counts = new Map<string, number>();
      const visit = ({ service }: Entry): void => void counts.set(service, (counts.get(service) ?? 0) + 1);
      return { visit, answer: () => [...counts.values()].sort((a, b) => b - a) };
    },
    async library() {
      const { values } = await log.countBy("service");
      return () => values.map(({ count }) => count);
    },
  },
  text: filterTask(
    ({ msg }) => /timed out/i.test(msg),
    () => log.filter({ query: '"timed out"' }),
  ),
  field: filterTask(
    ({ status = 0 }) => status >= 500,
    () => log.filter({ query: "status>=500" }),
  ),
} satisfies Record<string, Task>;

export type TaskName = keyof typeof TASKS;
export type LoopName = keyof typeof FAST_LOOPS;

export async function timed(work: () => Promise<Answer>): Promise<Run> {
  const start = performance.now();
  const answer = await work();
  const milliseconds = performance.now() - start;
  return { milliseconds, answer: await answer() };
}

const contenders = {
  loop: (name: LoopName, task: TaskName): Promise<Run> =>
    timed(async () => {
      const { visit, answer } = TASKS[task].loop();
      await FAST_LOOPS[name](chosenFile().stream(), visit as (value: unknown) => void);
      return answer;
    }),

  /** Each run of "index" and "layout" starts new workers. The other tasks use the log that was opened last. */
  library: (task: TaskName, options: LogOptions): Promise<Run> => timed(() => (TASKS[task] as Task).library(options)),

  /** Reads the file's bytes and does nothing with them. */
  async read(): Promise<number> {
    const start = performance.now();
    await chosenFile().stream().pipeTo(new WritableStream());
    return performance.now() - start;
  },

  /** Microseconds for each of `count` lines that are appended one by one. */
  async append(count: number): Promise<number> {
    const lines = (await chosenFile().slice(0, 1e5).text()).split(/(?<=\n)/).slice(0, -1);
    const growing = new Log({ layout: "auto" });
    const start = performance.now();
    for (let at = 0; at < count; at++) await growing.append(lines[at % lines.length] as string);
    if (growing.count !== count) throw new Error(`${count} lines made ${growing.count} rows.`);
    return (1000 * (performance.now() - start)) / count;
  },

  async describe(): Promise<{ rows: number; indexBytes: number; lastRowEnd: number; cores: number }> {
    const { count, indexBytes } = log;
    const [last] = await log.rows(count - 1, count);
    const lastRowEnd = (last?.offset ?? 0) + new Blob([last?.raw ?? ""]).size + 1;
    return { rows: count, indexBytes, lastRowEnd, cores: navigator.hardwareConcurrency };
  },
};

declare global {
  var logBench: typeof contenders;
}
globalThis.logBench = contenders;
