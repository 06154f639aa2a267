// The suites on a real fetch, and who takes part in each.

/** Each contender's module in contenders/. Its name is that of its export there, and is what `--contenders` takes. */
export const MODULES = {
  loop: "loops",
  indexOfLoop: "loops",
  loopWhere: "loops",
  parse: "page",
  batch: "page",
  copyStrings: "page",
  where: "page",
  pipe: "page",
  pipeReader: "page",
  pipeBatch: "page",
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
  needs?: "filter";
  keepOneIn?: number;
}

export const FETCH_SUITES: Record<string, FetchSuite> = {
  fetch: {
    title: "Every row kept, warm",
    kind: "warm",
    contenders: ["loop", "indexOfLoop", "parse", "batch", "copyStrings", "pipe", "pipeReader", "pipeBatch"],
    pairs: [
      ["pipe", "parse"],
      ["pipeReader", "parse"],
      ["copyStrings", "batch"],
      ["batch", "indexOfLoop"],
    ],
  },
  "fetch-where": {
    title: "A filter that keeps about 1%, warm",
    kind: "warm",
    contenders: ["loopWhere", "where"],
    needs: "filter",
  },
  "fetch-fresh": {
    title: "Every row kept, on a fresh page",
    kind: "fresh",
    contenders: ["loop", "parse", "batch", "pipe"],
  },
  "fetch-pinned": {
    title: "Memory held when one row in a hundred is kept",
    kind: "memory",
    contenders: ["loop", "batch", "copyStrings"],
    keepOneIn: 100,
  },
};
