// The page's side of the suites that have a target: lines of text, and patterns.

import { LEVELS, openLog } from "json-sluice/log";
import { FAST_LOOPS, readWholeLines } from "../suites/loops.js";
import { TEXT_FORMATS, type TextFormatName } from "./formats.js";
import { chosenFile, type LoopName, type Run, timed } from "./page.js";

type Visit = (match: RegExpExecArray) => void;

/** Two ways to run one regular expression over whole lines. */
const MATCHERS = {
  "over each chunk": (lines: string, expression: RegExp, visit: Visit) => {
    expression.lastIndex = 0;
    for (let match = expression.exec(lines); match; match = expression.exec(lines)) visit(match);
  },
  "over each line": (lines: string, expression: RegExp, visit: Visit) => {
    for (let start = 0; start < lines.length; ) {
      const end = lines.indexOf("\n", start);
      expression.lastIndex = 0;
      const match = expression.exec(lines.slice(start, end));
      if (match) visit(match);
      start = end + 1;
    }
  },
};
export type MatcherName = keyof typeof MATCHERS;

const WORD_WITH_DIGIT = /\b[a-z-]*\d\S*/g;

const contenders = {
  /** The answer is the count of rows, the last time, and the count of errors. */
  textLoop: (format: TextFormatName, matcher: MatcherName): Promise<Run> =>
    timed(async () => {
      const { expression, timeOf, levelOf } = TEXT_FORMATS[format];
      const times: number[] = [];
      const levels: number[] = [];
      const visit: Visit = (match) => {
        times.push(timeOf(match));
        levels.push((LEVELS as readonly string[]).indexOf(levelOf(match)));
      };
      await readWholeLines(chosenFile().stream(), (lines) => MATCHERS[matcher](lines, expression, visit));
      return () => [times.length, times.at(-1) as number, levels.filter((level) => LEVELS[level] === "error").length];
    }),

  textLibrary: (workers: number | undefined): Promise<Run> =>
    timed(async () => {
      const log = await openLog(chosenFile(), { layout: "auto", workers });
      return async () => {
        if (log.indexBytes > 24 * log.count)
          throw new Error(`The index has ${log.indexBytes / log.count} bytes a row.`);
        const [last] = await log.rows(log.count - 1, log.count);
        const answer = [log.count, last?.time as number, (await log.filter({ query: "level:error" })).count];
        log.close();
        return answer;
      };
    }),

  /** The answer is the counts of the patterns. The loop is spared their levels and times. */
  patternsLoop: (loop: LoopName): Promise<Run> =>
    timed(async () => {
      const counts = new Map<string, number>();
      await FAST_LOOPS[loop](chosenFile().stream(), (record) => {
        const pattern = (record as { msg: string }).msg.replace(WORD_WITH_DIGIT, "*");
        counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
      });
      return () => [...counts.values()].sort((a, b) => b - a);
    }),

  async patternsLibrary(workers: number | undefined): Promise<Run> {
    const log = await openLog(chosenFile(), { layout: "auto", workers });
    const run = await timed(async () => {
      const patterns = await log.patterns({ limit: Infinity });
      return () => patterns.map(({ count }) => count);
    });
    log.close();
    return run;
  },
};

declare global {
  var targetBench: typeof contenders;
}
globalThis.targetBench = contenders;
