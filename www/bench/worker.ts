// Runs the suites of `npm run bench` off the main thread, so that the page stays alive and can stop them.

import { generateSamples, type Row, type Settings } from "../../bench/suites/index.js";
import { suites } from "./suites.js";

export interface Job extends Pick<Settings, "megabytes" | "arrayMegabytes" | "rounds"> {
  suiteIds: string[];
}

export type Report =
  | { type: "start"; id: string }
  | { type: "row"; id: string; row: Row }
  | { type: "finish"; id: string }
  | { type: "failure"; id: string; message: string }
  | { type: "end" };

const report = (message: Report): void => postMessage(message);

addEventListener("message", async ({ data: job }: MessageEvent<Job>) => {
  const settings = { ...job, samples: generateSamples() };
  for (const { id, run } of suites.filter(({ id }) => job.suiteIds.includes(id))) {
    report({ type: "start", id });
    try {
      for await (const row of run(settings)) report({ type: "row", id, row });
      report({ type: "finish", id });
    } catch (error) {
      report({ type: "failure", id, message: String(error) });
    }
  }
  report({ type: "end" });
});
