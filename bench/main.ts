// `npm run bench -- [folder of .ndjson files] [flags]`. docs/performance.md lists the suites and the flags.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, parse, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { openPage } from "../scripts/browsers.mjs";
import { fail, root } from "../scripts/run.mjs";
import { bundleBeside } from "./bundle.js";
import { openWeighingPage } from "./chromium.js";
import { reportFetch } from "./fetch/report.js";
import { FETCH_SUITES } from "./fetch/suites.js";
import { reportFreshPage } from "./fresh/report.js";
import { FULL, type Plan, QUICK } from "./plan.js";
import { serve } from "./server.js";

const PAGE_SUITES = "ndjson where equality sse chat partial array libraries lowered pool yield growth".split(" ");
const FETCHES = Object.entries(FETCH_SUITES);
const PORTABLE_SUITES = [...FETCHES.filter(([, { kind }]) => kind === "warm").map(([id]) => id), ...PAGE_SUITES];
const CHROMIUM_SUITES = [
  ...FETCHES.filter(([, { kind }]) => kind !== "warm").map(([id]) => id),
  "fresh",
  "paths",
  "bounds",
];
const SUITES = [...PORTABLE_SUITES, ...CHROMIUM_SUITES, "growth-node", "against"];

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    browser: { type: "string", default: "chromium" },
    suites: { type: "string" },
    quick: { type: "boolean" },
    package: { type: "string", default: root },
    packed: { type: "boolean" },
    files: { type: "string" },
    contenders: { type: "string" },
    profile: { type: "string" },
    against: { type: "string" },
    rounds: { type: "string" },
    megabytes: { type: "string" },
    "array-megabytes": { type: "string" },
  },
});

const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

function chooseBrowser(): "chromium" | "firefox" | "webkit" {
  const { browser } = flags;
  if (browser === "chromium" || browser === "firefox" || browser === "webkit") return browser;
  return fail("--browser is chromium, firefox or webkit.");
}

function chooseSuites(): string[] {
  const isChromium = flags.browser === "chromium";
  const usual = isChromium ? SUITES.filter((id) => id !== "against") : PORTABLE_SUITES;
  const chosen = flags.suites?.split(",") ?? (flags.against ? ["against"] : usual);
  for (const id of chosen) {
    if (!SUITES.includes(id)) fail(`--suites takes any of ${SUITES.join()}.`);
    if (CHROMIUM_SUITES.includes(id) && !isChromium) fail(`The suite ${id} needs Chromium.`);
    if (id === "against" && !flags.against) fail("Name the other build's folder with --against.");
  }
  if (flags.profile && !isChromium) fail("--profile needs Chromium.");
  return chosen;
}

function positiveFlag(name: "rounds" | "megabytes" | "array-megabytes", usual: number): number {
  const value = Number(flags[name] ?? usual);
  return value > 0 ? value : fail(`--${name} is a number above 0.`);
}

function distOf(folder: string): string {
  const dist = join(fromCaller(folder), "dist");
  return existsSync(join(dist, "index.js")) ? dist : fail(`${folder} holds no built package. Run npm run build there.`);
}

/** Packs a built package and unpacks its tarball, so that only what would be published is measured. */
function repack(dist: string): string {
  const cwd = mkdtempSync(join(tmpdir(), "sluice-bench-"));
  process.on("exit", () => rmSync(cwd, { recursive: true }));
  execFileSync("npm", ["pack", "--ignore-scripts", "--silent", join(dist, "..")], { cwd });
  execFileSync("tar", ["-xzf", ...readdirSync(cwd)], { cwd });
  return join(cwd, "package/dist");
}

function filesIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => /\.(ndjson|jsonl)$/.test(name));
  if (names.length === 0) fail(`${folder} holds no .ndjson or .jsonl file.`);
  const find = (start: string): string =>
    names.find((name) => name.startsWith(start)) ?? fail(`No file's name in ${folder} starts with ${start}.`);
  return (flags.files?.split(",").map(find) ?? names).map((name) => join(folder, name));
}

const browser = chooseBrowser();
const chosen = chooseSuites();
const paths = positionals[0] ? filesIn(fromCaller(positionals[0])) : [];
const sizes = flags.quick ? QUICK : FULL;
const plan: Plan = {
  files: paths.map((path) => parse(path).name),
  rounds: positiveFlag("rounds", sizes.rounds),
  megabytes: positiveFlag("megabytes", sizes.megabytes),
  arrayMegabytes: positiveFlag("array-megabytes", sizes.arrayMegabytes),
  scale: sizes.scale,
};
const dist = flags.packed ? repack(distOf(flags.package)) : distOf(flags.package);
const site = { plan, paths, dist, distBefore: flags.against && distOf(flags.against) };
const server = await serve(site);

/** Each suite has a browser of its own, so that its figures do not depend on which others were chosen. */
async function runInPage(id: string): Promise<string> {
  const url = `${server.url}/?suite=${id}`;
  const finished = server.nextMessage();
  const page = await (CHROMIUM_SUITES.includes(id) ? openWeighingPage(url) : openPage(browser, url));
  const message = await finished;
  await page.close();
  if ("error" in message) throw new Error(message.error);
  return message.report;
}

async function runInNode(): Promise<string> {
  const input = await bundleBeside("node.ts", pathToFileURL(site.dist).href);
  const env = { ...process.env, BENCH_PLAN: JSON.stringify(plan) };
  return execFileSync(process.execPath, ["--input-type=module"], { input, env, encoding: "utf8" });
}

function run(id: string): Promise<string> {
  const fetchSuite = FETCH_SUITES[id];
  if (fetchSuite) {
    return reportFetch(fetchSuite, site, server, {
      browser,
      megabytes: positiveFlag("megabytes", sizes.fetchMegabytes),
      contenders: flags.contenders?.split(","),
      profiles: flags.profile && fromCaller(flags.profile),
    });
  }
  if (id === "fresh") return reportFreshPage(site, server);
  return id === "growth-node" ? runInNode() : runInPage(id);
}

for (const id of chosen) {
  const start = performance.now();
  try {
    console.log(`${await run(id)}\n\nThe suite ${id} took ${((performance.now() - start) / 1000).toFixed(0)} s.\n`);
  } catch (error) {
    console.error(`The suite ${id} failed. ${error}\n`);
    process.exitCode = 1;
  }
}
server.close();
