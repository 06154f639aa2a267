// Measures the contenders on one file, and checks that they agree.

import { setTimeout as sleep } from "node:timers/promises";
import { inTurns, median } from "../suites/measure.js";
import { type FetchSuite, MODULES, type Name } from "./suites.js";
import type { Instruments, Profile, Tab, Tabs } from "./tabs.js";

/** Milliseconds of wall time, of CPU time on the page's thread and of CPU time on all threads, or bytes held. */
export type Measure = "wall" | "page" | "all" | "held";
export type Figures = Partial<Record<Measure, number>>;

/** Lets the browser finish starting a renderer, or sweeping after a collection, which is no contender's work. */
const SETTLING_MILLISECONDS = { start: 150, collection: 20 };

/** The package ends a worker that has been idle for 5 s. After a wait near that, an untimed run warms one up again. */
const LONGEST_REST_MILLISECONDS = 4500;

export interface Heat {
  suite: FetchSuite;
  tabs: Tabs;
  /** The URLs of the task's module, and of each contender's bundle. */
  task: string;
  applications: Map<Name, string>;
  rounds: number;
  onProfile?: (name: Name, profile: Profile) => void;
}

/** Holds each result against the first contender's: all of its values once, and their number every time. */
class Referee {
  readonly #expected = new Map<string, unknown>();
  readonly #checked = new Set<Name>();

  async check(tab: Tab, name: Name): Promise<void> {
    for (const method of this.#checked.has(name) ? (["count"] as const) : (["count", "digest"] as const)) {
      const got = await tab.call(method);
      if (got === 0) throw new Error(`${name} gave no rows.`);
      const expected = this.#expected.get(method) ?? got;
      if (got !== expected) throw new Error(`${name} gave ${got}, and the plain loop gave ${expected}.`);
      this.#expected.set(method, got);
    }
    this.#checked.add(name);
  }
}

async function time(tab: Tab, application: string): Promise<Figures> {
  const before = await tab.instruments?.cpu();
  const wall = await tab.call("run", application);
  const after = await tab.instruments?.cpu();
  return before && after ? { wall, page: after.page - before.page, all: after.all - before.all } : { wall };
}

async function inNewTab({ tabs, task, suite }: Heat, use: (tab: Tab) => Promise<void>): Promise<void> {
  const tab = await tabs.open();
  await tab.call("prepare", task, suite);
  await use(tab);
  await tab.close();
}

type Note = (name: Name, figures: Figures) => void;

async function measureWarm(heat: Heat, referee: Referee, note: Note): Promise<void> {
  const { applications, rounds, onProfile } = heat;
  await inNewTab(heat, async (tab) => {
    const lastRuns = new Map<Name, number>();
    async function runOnce(name: Name, application: string): Promise<Figures> {
      const figures = await time(tab, application);
      lastRuns.set(name, performance.now());
      await referee.check(tab, name);
      await tab.call("drop", application);
      await tab.instruments?.collectGarbage();
      await sleep(SETTLING_MILLISECONDS.collection);
      return figures;
    }
    for (const [name, application] of applications) await runOnce(name, application);
    for (const [name, application] of inTurns([...applications], rounds)) {
      const rest = performance.now() - (lastRuns.get(name) as number);
      if (MODULES[name] === "worker" && rest > LONGEST_REST_MILLISECONDS) await runOnce(name, application);
      note(name, await runOnce(name, application));
    }
    if (!onProfile) return;
    for (const [name, application] of applications) {
      onProfile(name, await (tab.instruments as Instruments).profile(() => tab.call("run", application)));
      await tab.call("drop", application);
      await tab.instruments?.collectGarbage();
    }
  });
}

async function measureFresh(heat: Heat, referee: Referee, note: Note): Promise<void> {
  for (const [name, application] of inTurns([...heat.applications], heat.rounds)) {
    await inNewTab(heat, async (tab) => {
      await sleep(SETTLING_MILLISECONDS.start);
      note(name, await time(tab, application));
      await referee.check(tab, name);
    });
  }
}

/** What a result holds is what is freed when it is dropped. */
async function measureMemory(heat: Heat, referee: Referee, note: Note): Promise<void> {
  await inNewTab(heat, async (tab) => {
    const { weigh } = tab.instruments as Instruments;
    for (const [name, application] of heat.applications) {
      await tab.call("run", application);
      await referee.check(tab, name);
      // The check may flatten strings, so what is weighed comes from a run of its own.
      await tab.call("run", application);
      const withResult = await weigh();
      await tab.call("drop");
      note(name, { held: withResult - (await weigh()) });
    }
  });
}

const METHODS = { warm: measureWarm, fresh: measureFresh, memory: measureMemory };

/** Each contender's medians. */
export async function measure(heat: Heat): Promise<Map<Name, Figures>> {
  const runs = new Map([...heat.applications.keys()].map((name) => [name, [] as Figures[]]));
  await METHODS[heat.suite.kind](heat, new Referee(), (name, figures) => runs.get(name)?.push(figures));
  const medians = (all: Figures[]): Figures => {
    const measures = Object.keys(all[0] as Figures) as Measure[];
    return Object.fromEntries(measures.map((key) => [key, median(all.map((figures) => figures[key] as number))]));
  };
  return new Map([...runs].map(([name, all]) => [name, medians(all)]));
}
