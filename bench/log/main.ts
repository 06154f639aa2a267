// `npm run bench:log -- [size, such as 200MB or 2.5GB] [--rounds 3] [--no-viewer] [--suites tasks,text,patterns]
// [--against <the dist folder of another build>]`

import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { mkdtemp, rm, stat } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import { chromium, type Page } from "@playwright/test";
import express from "express";
import { build } from "vite";
import { CHROMIUM_FLAGS, findProgram } from "../../scripts/programs.mjs";
import { fail, root } from "../../scripts/run.mjs";
import { samplePieces } from "../../www/logs/sample.js";
import { FAST_LOOPS } from "../suites/loops.js";
import { median } from "../suites/measure.js";
import type { LoopName, Run, TaskName } from "./page.js";
import { measureAgainst, measurePatterns, measureText } from "./targets.js";
import { watchViewer } from "./viewer.js";

/** In the order in which they run: those after "layout" use the log that it opened. */
const TITLES: Record<TaskName, string> = {
  index: "Indexing",
  layout: "Indexing with `layout`",
  level: "`level:error`",
  histogram: "The histogram, by level",
  countBy: '`countBy("service")`',
  text: 'Text: `"timed out"`',
  field: "A field: `status>=500`",
};
const TASKS = Object.keys(TITLES) as TaskName[];
/** With one worker, the browser's own reading of the file still runs beside it, as it does beside a loop. */
const WORKERS = { "all cores": undefined, "one worker": 1 };
const LOOPS = Object.keys(FAST_LOOPS) as LoopName[];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "3" },
    "no-viewer": { type: "boolean" },
    suites: { type: "string" },
    against: { type: "string" },
  },
});
const [, amount, unit] = /^([\d.]+) ?([MG])B?$/i.exec(positionals[0] ?? "1GB") ?? [];
const size = Number(amount) * (unit?.toUpperCase() === "G" ? 1e9 : 1e6);
const rounds = Number(flags.rounds);
if (!(size >= 1e6)) fail("The size is 1MB or more, such as 200MB or 2.5GB.");
if (!(rounds >= 1)) fail("--rounds is a number from 1.");
const SUITES = ["tasks", "text", "patterns"];
/** A comparison with another build runs alone, unless suites are named. */
const suites = flags.suites?.split(",") ?? (flags.against ? [] : SUITES);
if (!suites.every((suite) => SUITES.includes(suite))) fail(`--suites has some of ${SUITES.join(",")}.`);
const showsViewer = suites.includes("tasks") && !flags["no-viewer"];

/** The loops stop at a line that is not JSON, so the benchmark's log has none. */
function* goodLines(): Generator<string> {
  for (const piece of samplePieces(size)) yield new TextDecoder().decode(piece).replace(/^worker .*\n/gm, "");
}

/** `library` is a file to use in place of `json-sluice/log`. */
async function buildPage(page: string, outDir: string, library?: string): Promise<void> {
  const input = join(root, page);
  const onlyThisPage = { name: "only-this-page", options: (options: object) => ({ ...options, input }) };
  await build({
    configFile: join(root, "www/vite.config.ts"),
    logLevel: "warn",
    root: join(input, ".."),
    plugins: [onlyThisPage],
    resolve: { alias: library ? [{ find: "json-sluice/log", replacement: library }] : [] },
    build: { outDir },
  });
}

/** For each task, each contender's runs. */
type Results = Map<TaskName, Map<string, Run[]>>;

async function race(page: Page): Promise<Results> {
  const results: Results = new Map(TASKS.map((task) => [task, new Map()]));
  const record = (task: TaskName, name: string, run: Run): void => {
    const runs = results.get(task);
    runs?.set(name, [...(runs.get(name) ?? []), run]);
  };
  for (let round = 0; round < rounds; round++) {
    for (const [name, workers] of Object.entries(WORKERS)) {
      for (const task of TASKS) {
        record(
          task,
          name,
          await page.evaluate(([task, workers]) => logBench.library(task, { workers }), [task, workers] as const),
        );
      }
    }
    for (const task of TASKS) {
      // Every loop runs in the first round, and the best of them in the others.
      for (const loop of round === 0 ? LOOPS : [bestLoop(results, task)]) {
        record(task, loop, await page.evaluate(([loop, task]) => logBench.loop(loop, task), [loop, task] as const));
      }
    }
  }
  return results;
}

const timeOf = (results: Results, task: TaskName, name: string): number =>
  median(
    results
      .get(task)
      ?.get(name)
      ?.map((run) => run.milliseconds) ?? [],
  );

const bestLoop = (results: Results, task: TaskName): LoopName =>
  LOOPS.reduce((best, loop) => (timeOf(results, task, loop) < timeOf(results, task, best) ? loop : best));

/** What all the contenders found. */
function answerOf(results: Results, task: TaskName): number[] {
  const runs = [...(results.get(task) ?? [])];
  const answers = runs.flatMap(([, each]) => each.map(({ answer }) => answer));
  if (new Set(answers.map(String)).size > 1)
    throw new Error(`The results of "${task}" differ: ${JSON.stringify(runs)}`);
  return answers[0] as number[];
}

function printTable(results: Results): void {
  const show = (milliseconds: number): string => `${Math.round(milliseconds).toLocaleString("en")} ms`;
  console.log("| Task | json-sluice | The best JavaScript loop | Ratio | With one worker |\n|---|---|---|---|---|");
  for (const task of TASKS) {
    answerOf(results, task);
    const loop = bestLoop(results, task);
    const best = timeOf(results, task, loop);
    const ratios = Object.keys(WORKERS).map((name) => `${(best / timeOf(results, task, name)).toFixed(1)}x`);
    const cells = [TITLES[task], show(timeOf(results, task, "all cores")), `${show(best)}, ${loop}`, ...ratios];
    console.log(`| ${cells.join(" | ")} |`);
  }
}

async function measureTasks(page: Page, path: string, url: string): Promise<void> {
  const bytes = (await stat(path)).size;
  const reading = await page.evaluate(() => logBench.read());
  const results = await race(page);
  printTable(results);
  const { rows, indexBytes, lastRowEnd, cores } = await page.evaluate(() => logBench.describe());
  if (lastRowEnd !== bytes) throw new Error(`The last row ends at byte ${lastRowEnd}, and the file at ${bytes}.`);
  const appends: string[] = [];
  for (const count of [2000, 20_000, 200_000]) {
    const each = await page.evaluate((count) => logBench.append(count), count);
    appends.push(`${each.toFixed(0)} µs for ${count.toLocaleString("en")}`);
  }
  console.log(`
- Cores: ${cores}
- Reading the file's stream and nothing else: ${(reading / 1000).toFixed(2)} s
- The index: ${(indexBytes / rows).toFixed(1)} bytes for each of ${rows.toLocaleString("en")} rows
- Appending lines one by one, each: ${appends.join(", ")}`);
  if (!showsViewer) return;

  const viewer = await watchViewer(page, `${url}/viewer/logs.html`, path, "timed out");
  const [matches] = answerOf(results, "text");
  if (viewer.matches !== matches) throw new Error(`The viewer found ${viewer.matches} matches, not ${matches}.`);
  console.log(`- First rows on screen in the viewer: after ${viewer.firstRowsMilliseconds.toFixed(0)} ms, with at most ${(100 * viewer.indexedAtFirstRows).toFixed(1)}% indexed
- The viewer's longest main-thread stall, while indexing, counting and searching: ${viewer.stallMilliseconds.toFixed(0)} ms`);
}

async function measure(folder: string, url: string): Promise<void> {
  const path = join(folder, "sample.log");
  const browser = await chromium.launch({ executablePath: findProgram("chromium"), args: CHROMIUM_FLAGS });
  const openIn = async (page: Page, build: string): Promise<Page> => {
    await page.goto(`${url}/${build}/`);
    await page.locator("input").setInputFiles(path);
    await page.evaluate(() => logBench.read());
    return page;
  };
  try {
    const page = await browser.newPage();
    const choose = async (pieces: Iterable<string | Uint8Array>): Promise<void> => {
      await pipeline(pieces, createWriteStream(path, { flush: true }));
      await openIn(page, "bench");
    };
    console.log(`Logs of ${(size / 1e6).toFixed(0)} MB, Chromium ${browser.version()}, medians of ${rounds}\n`);
    if (flags.against || suites.includes("tasks")) await choose(goodLines());
    if (flags.against) {
      const other = await openIn(await browser.newPage(), "against");
      await measureAgainst(page, other, rounds);
      await other.close();
    }
    if (suites.includes("tasks")) await measureTasks(page, path, url);
    if (suites.includes("text")) await measureText({ page, size, rounds, choose });
    if (suites.includes("patterns")) await measurePatterns({ page, size, rounds, choose });
  } finally {
    await browser.close();
  }
}

const folder = await mkdtemp(join(tmpdir(), "sluice-log-"));
const server = express()
  .use(express.static(join(folder, "site")))
  .listen(0, "127.0.0.1");
try {
  await once(server, "listening");
  await buildPage("bench/log/index.html", join(folder, "site/bench"));
  if (showsViewer) await buildPage("www/logs.html", join(folder, "site/viewer"));
  if (flags.against)
    await buildPage("bench/log/index.html", join(folder, "site/against"), resolve(flags.against, "log.js"));
  await measure(folder, `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
} finally {
  server.close().closeAllConnections();
  await rm(folder, { recursive: true, force: true });
}
