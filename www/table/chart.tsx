// The flow over the month, drawn by uPlot.

import { useLayoutEffect, useRef, useState, useSyncExternalStore } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Store } from "./store.js";

const HEIGHT = 280;
const HIGHEST_FLOW = 130;

function onThemeChange(notify: () => void): () => void {
  const scheme = matchMedia("(prefers-color-scheme: dark)");
  const observer = new MutationObserver(notify);
  scheme.addEventListener("change", notify);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => {
    scheme.removeEventListener("change", notify);
    observer.disconnect();
  };
}

const themeName = (): string =>
  `${document.documentElement.dataset.theme} ${matchMedia("(prefers-color-scheme: dark)").matches}`;

function createPlot(frame: HTMLElement): uPlot {
  /** A canvas knows nothing of CSS variables, so an element works their colours out. */
  function colour(variable: string): string {
    frame.style.outlineColor = `var(${variable})`;
    return getComputedStyle(frame).outlineColor;
  }
  const lines = { stroke: colour("--border"), width: 1 };
  const axis = { stroke: colour("--muted"), grid: lines, ticks: lines, font: "12px system-ui, sans-serif" };
  const edge = { stroke: colour("--accent"), width: 0, points: { show: false } };
  const day = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });
  const options: uPlot.Options = {
    width: frame.clientWidth,
    height: HEIGHT,
    tzDate: (seconds) => uPlot.tzDate(new Date(1000 * seconds), "Etc/UTC"),
    cursor: { show: false },
    legend: { show: false },
    scales: { y: { range: [0, HIGHEST_FLOW] } },
    axes: [
      { ...axis, size: 34, space: 70, values: (_, ticks) => ticks.map((seconds) => day.format(1000 * seconds)) },
      { ...axis, size: 40 },
    ],
    series: [{}, edge, { ...edge, width: 2 }, edge],
    bands: [{ series: [1, 3], fill: colour("--band") }],
  };
  return new uPlot(options, [[], [], [], []], frame);
}

/** `length` is the store's, which changes in place. */
export function Chart({ store, length }: { store: Store; length: number }) {
  const frame = useRef<HTMLDivElement>(null);
  const [plot, setPlot] = useState<uPlot>();
  const theme = useSyncExternalStore(onThemeChange, themeName);

  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const made = createPlot(element);
    const observer = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT }));
    observer.observe(element);
    setPlot(made);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [theme]);

  useLayoutEffect(() => plot?.setData(store.series()), [plot, store, length]);

  return <div ref={frame} className="plot" role="img" aria-label="The mean flow over the month, and its range" />;
}
