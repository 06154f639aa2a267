// The suites on a real fetch, and who takes part in each.

/** Each contender's module in contenders/. Its name is that of its export there, and is what `--contenders` takes. */
export const MODULES = {
  loop: "loops",
  indexOfLoop: "loops",
  loopWhere: "loops",
  loopColumns: "loops",
  loopFields: "loops",
  loopInWorker: "loops-in-worker",
  loopColumnsInWorker: "loops-in-worker",
  loaders: "loaders",
  loadersArrow: "loaders",
  parse: "page",
  parseBody: "page",
  batch: "page",
  copyStrings: "page",
  where: "page",
  pipe: "page",
  pipeReader: "page",
  pipeBatch: "page",
  columns: "page",
  worker: "worker",
  workerWhere: "worker",
  workerColumns: "worker",
  workerAccumulate: "worker",
};

export type Name = keyof typeof MODULES;

export interface FetchSuite {
  title: string;
  /** Speed in a page that has done the same before, speed in a new renderer, or the memory that a result holds. */
  kind: "warm" | "fresh" | "memory";
  /** The first is the plain loop, which the others are checked against and compared with. */
  contenders: Name[];
  /** Other ratios to show: how many times as fast the first is as the second. */
  pairs?: [Name, Name][];
  /** Files that have no such thing are left out. */
  needs?: "filter" | "columns";
  /** A size that no flag changes. */
  kilobytes?: number;
  keepOneIn?: number;
}

export const FETCH_SUITES: Record<string, FetchSuite> = {
  fetch: {
    title: "Every row kept, warm",
    kind: "warm",
    contenders: [
      "loop",
      "indexOfLoop",
      "parse",
      "parseBody",
      "batch",
      "copyStrings",
      "pipe",
      "pipeReader",
      "pipeBatch",
      "worker",
    ],
    pairs: [
      ["pipe", "parse"],
      ["pipe", "parseBody"],
      ["pipeReader", "parse"],
      ["copyStrings", "batch"],
      ["batch", "indexOfLoop"],
      ["worker", "batch"],
    ],
  },
  "fetch-rivals": {
    title: "Every row kept, warm, against other ways",
    kind: "warm",
    contenders: ["loop", "batch", "worker", "loopInWorker", "loaders"],
    pairs: [
      ["worker", "loopInWorker"],
      ["batch", "loaders"],
    ],
  },
  "fetch-where": {
    title: "A filter that keeps about 1%, warm",
    kind: "warm",
    contenders: ["loopWhere", "where", "workerWhere"],
    needs: "filter",
  },
  "fetch-columns": {
    title: "Two or three columns, warm",
    kind: "warm",
    contenders: ["loopColumns", "columns", "workerColumns", "workerAccumulate", "loopColumnsInWorker", "loadersArrow"],
    pairs: [
      ["workerColumns", "loopColumnsInWorker"],
      ["columns", "loadersArrow"],
    ],
    needs: "columns",
  },
  "fetch-fresh": {
    title: "Every row kept, on a fresh page",
    kind: "fresh",
    contenders: ["loop", "parse", "batch", "pipe", "worker"],
  },
  "fetch-small": {
    title: "A small response, on a fresh page",
    kind: "fresh",
    contenders: ["loop", "batch", "worker"],
    kilobytes: 20,
  },
  "fetch-held": {
    title: "Memory held by rows, by objects of the columns' fields, and by columns",
    kind: "memory",
    contenders: ["loop", "batch", "loopFields", "columns", "workerAccumulate"],
    needs: "columns",
  },
  "fetch-pinned": {
    title: "Memory held when one row in a hundred is kept",
    kind: "memory",
    contenders: ["loop", "batch", "copyStrings"],
    keepOneIn: 100,
  },
};
