// The results of a suite on a real fetch, as Markdown.

import { geometricMean } from "../suites/measure.js";
import { formatRatio, formatSize, formatTime, table } from "../tables.js";
import type { Figures, Measure } from "./measure.js";
import type { FetchSuite, Name } from "./suites.js";
import type { Profile } from "./tabs.js";

/** Each file's figures, by contender. */
export type Results = Map<string, Map<Name, Figures>>;

const TITLES: Record<Measure, string> = {
  page: "CPU, the page's thread",
  wall: "Wall time",
  all: "CPU, all threads",
  held: "Memory held",
};

/** The means over the files, and then a table by file for each measure. */
export function formatResults({ kind, pairs = [], kilobytes }: FetchSuite, results: Results): string {
  const files = [...results.values()];
  const first = files[0] as Map<Name, Figures>;
  const names = [...first.keys()];
  const loop = names[0] as Name;
  // A process's clock ticks every 10 ms, which is too coarse for a small response and may read 0 for a quick run.
  const isKnown = (measure: Measure): boolean =>
    !(kilobytes && measure === "all") && files.every((file) => names.every((name) => file.get(name)?.[measure]));
  const measures = (Object.keys(TITLES) as Measure[]).filter(isKnown);
  const titles = measures.map((measure) => TITLES[measure]);

  function mean(over: typeof files, name: Name, measure: Measure): number {
    const values = over.map((file) => file.get(name)?.[measure] as number);
    return measure === "held" ? values.reduce((sum, value) => sum + value) / values.length : geometricMean(values);
  }
  function cell(over: typeof files, name: Name, rival: Name, measure: Measure): string {
    const value = mean(over, name, measure);
    if (measure === "held") return formatSize(value);
    if (name === rival) return formatTime(value);
    return `${formatRatio(mean(over, rival, measure) / value)} (${formatTime(value)})`;
  }
  const summary = (label: string, name: Name, rival: Name): string[] => [
    label,
    ...measures.map((measure) => cell(files, name, rival, measure)),
  ];

  const means = [
    ...names.map((name) => summary(name, name, loop)),
    ...pairs
      .filter((pair) => pair.every((name) => names.includes(name)))
      .map(([name, rival]) => summary(`${name} against ${rival}`, name, rival)),
  ];
  if (files.length === 1) return table([...results.keys(), ...titles], means);
  const byFile = measures.map((measure) =>
    table(
      [TITLES[measure], ...names],
      [...results].map(([label, file]) => [label, ...names.map((name) => cell([file], name, loop, measure))]),
    ),
  );
  return [table([kind === "memory" ? "Mean" : "Geometric mean", ...titles], means), ...byFile].join("\n\n");
}

/** The functions in which the most time was spent, their callees apart. */
export function formatProfile(title: string, { nodes }: Profile): string {
  const hits = new Map<string, number>();
  for (const { callFrame, hitCount } of nodes) {
    const name = callFrame.functionName || "(anonymous)";
    if (name !== "(idle)") hits.set(name, (hits.get(name) ?? 0) + hitCount);
  }
  const total = [...hits.values()].reduce((sum, count) => sum + count);
  const top = [...hits].sort(([, a], [, b]) => b - a).slice(0, 20);
  return table(
    [title, "Share of busy time"],
    top.map(([name, count]) => [name, `${((100 * count) / total).toFixed(1)}%`]),
  );
}
