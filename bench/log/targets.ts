// The suites that have a target. Each prints its figures, and whether they meet it.

import type { Page } from "@playwright/test";
import { FAST_LOOPS } from "../suites/loops.js";
import { median } from "../suites/measure.js";
import { repeatedLines, TEXT_FORMATS, type TextFormatName, writeJsonWithIds } from "./formats.js";
import type { LoopName, Run } from "./page.js";

export interface Bench {
  page: Page;
  size: number;
  rounds: number;
  /** Writes a log, and has the page choose it and read it once. */
  choose(pieces: Iterable<string | Uint8Array>): Promise<void>;
}

type Contenders = Record<string, () => Promise<Run>>;

const LEAST_RATIO = 3;
const MOST_SLOWDOWN = 1.1;

const show = (milliseconds: number): string => `${Math.round(milliseconds).toLocaleString("en")} ms`;

/** Each contender's median time. They take turns, and must all give one answer. */
async function race(contenders: Contenders, rounds: number): Promise<Map<string, number>> {
  const runs = new Map(Object.keys(contenders).map((name) => [name, [] as Run[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) runs.get(name)?.push(await run());
  }
  const answers = new Set([...runs.values()].flat().map(({ answer }) => String(answer)));
  if (answers.size > 1) throw new Error(`The results differ: ${JSON.stringify([...runs])}`);
  return new Map([...runs].map(([name, each]) => [name, median(each.map((run) => run.milliseconds))]));
}

async function raceLoops(
  title: string,
  library: (workers: number | undefined) => Promise<Run>,
  loops: Contenders,
  rounds: number,
): Promise<void> {
  const times = await race({ ours: () => library(undefined), alone: () => library(1), ...loops }, rounds);
  const timeOf = (name: string): number => times.get(name) as number;
  const best = Object.keys(loops).reduce((a, b) => (timeOf(a) <= timeOf(b) ? a : b));
  const [ratio = 0, alone = 0] = ["ours", "alone"].map((name) => timeOf(best) / timeOf(name));
  console.log(
    `- ${title}: ${show(timeOf("ours"))}, ${ratio.toFixed(1)}x the best loop (${show(timeOf(best))}, ${best}), and ` +
      `${alone.toFixed(1)}x with one worker. The target of ${LEAST_RATIO}x is ${ratio >= LEAST_RATIO ? "met" : "MISSED"}`,
  );
}

export async function measureText({ page, size, rounds, choose }: Bench): Promise<void> {
  for (const format of Object.keys(TEXT_FORMATS) as TextFormatName[]) {
    await choose(repeatedLines(size, TEXT_FORMATS[format].write));
    const loops = (["over each chunk", "over each line"] as const).map((matcher) => [
      matcher,
      () => page.evaluate((names) => targetBench.textLoop(...names), [format, matcher] as const),
    ]);
    const library = (workers: number | undefined) => page.evaluate((count) => targetBench.textLibrary(count), workers);
    await raceLoops(`Indexing text, ${format}`, library, Object.fromEntries(loops), rounds);
  }
}

export async function measurePatterns({ page, size, rounds, choose }: Bench): Promise<void> {
  await choose(repeatedLines(size, writeJsonWithIds));
  const loops = (Object.keys(FAST_LOOPS) as LoopName[]).map((loop) => [
    loop,
    () => page.evaluate((name) => targetBench.patternsLoop(name), loop),
  ]);
  const library = (workers: number | undefined) =>
    page.evaluate((count) => targetBench.patternsLibrary(count), workers);
  await raceLoops("`patterns()`", library, Object.fromEntries(loops), rounds);
}

/** Both pages have chosen the same log of JSON lines, and `other` has another build of the library. */
export async function measureAgainst(page: Page, other: Page, rounds: number): Promise<void> {
  for (const [task, title] of [
    ["index", "Indexing JSON lines"],
    ["layout", "Indexing JSON lines with `layout`"],
  ] as const) {
    const runIn = (tab: Page) => async (): Promise<Run> => {
      await tab.bringToFront();
      const run = await tab.evaluate((name) => logBench.library(name, {}), task);
      if (tab.workers().length === 0) throw new Error(`No worker started in ${tab.url()}.`);
      return run;
    };
    const times = await race({ ours: runIn(page), theirs: runIn(other) }, rounds);
    const [ours = 0, theirs = 0] = times.values();
    console.log(
      `- ${title}: ${show(ours)}, against the other build's ${show(theirs)}, or ${(ours / theirs).toFixed(2)} times ` +
        `as long. The target of ${MOST_SLOWDOWN} is ${ours / theirs <= MOST_SLOWDOWN ? "met" : "MISSED"}`,
    );
  }
}
