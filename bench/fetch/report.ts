// A real fetch over loopback, by applications that are bundled as a user's would be and that keep what they read.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleExport, bundleWith } from "../bundle.js";
import type { Server, Site } from "../server.js";
import { generateSamples } from "../suites/generate.js";
import { type Bytes, encode, MEGABYTE, repeat } from "../suites/input.js";
import type { Sample } from "../suites/measure.js";
import { measure } from "./measure.js";
import { prepare } from "./prepare.js";
import { type FetchSuite, MODULES, type Name } from "./suites.js";
import { formatProfile, formatResults, type Results } from "./tables.js";
import { type Engine, launch, type Profile } from "./tabs.js";

export interface FetchSettings {
  browser: Engine;
  megabytes: number;
  /** Of a suite's contenders, only these run beside the plain loop. */
  contenders: string[] | undefined;
  /** A folder for a CPU profile of each warm contender on each file. */
  profiles: string | undefined;
}

function chooseContenders({ contenders }: FetchSuite, chosen: string[] | undefined): Name[] {
  if (!chosen) return contenders;
  const unknown = chosen.find((name) => !Object.hasOwn(MODULES, name));
  if (unknown) throw new Error(`${unknown} is no contender. This suite has ${contenders.join()}.`);
  return contenders.filter((name, index) => index === 0 || chosen.includes(name));
}

function samplesOf({ paths, plan }: Site): Sample[] {
  if (paths.length === 0) return generateSamples();
  return paths.map((path, index) => {
    // Some rivals fail on a blank line, and all on a byte order mark that is repeated.
    const lines = new TextDecoder().decode(readFileSync(path)).split("\n");
    return { name: plan.files[index] as string, bytes: encode(lines.filter((line) => line.trim()).join("\n")) };
  });
}

/** The lines, over and over, to the end of the one that reaches `size` bytes. */
function bodyOf(lines: Bytes, size: number): Bytes {
  const copies = repeat(lines, size);
  return copies.subarray(0, copies.indexOf(10, Math.ceil(size) - 1) + 1);
}

/** Serves a contender's bundle beside the package's files, where it finds the package's worker. Gives its URL. */
async function addApplication(name: Name, { dist }: Site, server: Server, minify: boolean): Promise<string> {
  const files = await bundleExport(`fetch/contenders/${MODULES[name]}.ts`, name, dist, minify);
  return files.map(([file, code]) => server.addScript(`dist/${file.replace(/\.js$/, "")}`, code))[0] as string;
}

let tasksServed = 0;

export async function reportFetch(
  suite: FetchSuite,
  site: Site,
  server: Server,
  { browser, megabytes, contenders, profiles }: FetchSettings,
): Promise<string> {
  const applications = new Map<Name, string>();
  for (const name of chooseContenders(suite, contenders)) {
    applications.set(name, await addApplication(name, site, server, !profiles));
  }
  if ([...applications.keys()].some((name) => MODULES[name] === "loops-in-worker")) {
    server.addScript("dist/loop-worker", await bundleWith("fetch/contenders/loop-worker.ts", site.dist));
  }
  const { needs, kilobytes } = suite;
  const inputs = samplesOf(site)
    .map(prepare)
    .filter((input) => !needs || input[needs]);
  if (inputs.length === 0) throw new Error(`No file has the fields for its ${needs}.`);

  const results: Results = new Map();
  const notes = needs ? [inputs.map((input) => `- ${input.name}: ${input[needs]}`).join("\n")] : [];
  const tabs = await launch(browser, server);
  try {
    for (const { name: file, bytes, code } of inputs) {
      function saveProfile(name: Name, profile: Profile): void {
        mkdirSync(profiles as string, { recursive: true });
        writeFileSync(join(profiles as string, `${file}-${name}.cpuprofile`), JSON.stringify(profile));
        notes.push(formatProfile(`${name} on ${file}`, profile));
      }
      // The filter was chosen on the whole file, and a part of it might have no match.
      server.setBody(bodyOf(bytes, kilobytes ? kilobytes * 1024 : Math.max(megabytes * MEGABYTE, bytes.length)));
      const task = server.addScript(`task-${++tasksServed}`, code);
      const onProfile = profiles ? saveProfile : undefined;
      results.set(file, await measure({ suite, tabs, task, applications, rounds: site.plan.rounds, onProfile }));
    }
  } finally {
    await tabs.close();
  }
  return [
    `## A fetch of ${kilobytes ? `${kilobytes} kB` : `${megabytes} MB`} in ${browser}. ${suite.title}`,
    formatResults(suite, results),
    ...notes,
  ].join("\n\n");
}
