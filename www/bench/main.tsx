import { useCallback, useEffect, useState } from "react";
import type { Comparison, Row } from "../../bench/suites/index.js";
import { Select } from "../shared/fields.js";
import { Intro, mountPage } from "../shared/page.js";
import { count } from "../shared/plural.js";
import { Charts } from "./chart.js";
import { suites } from "./suites.js";
import type { Job, Report } from "./worker.js";
import "./bench.css";

const SIZES = {
  quick: { megabytes: 4, arrayMegabytes: 16, rounds: 3 },
  thorough: { megabytes: 16, arrayMegabytes: 64, rounds: 7 },
};
const SIZE_NAMES = { quick: "Quick", thorough: "Thorough: larger inputs, more rounds" };

const formatSize = (bytes: number): string =>
  bytes < 2 ** 20 ? `${Math.round(bytes / 1000)} kB` : `${Math.round(bytes / 2 ** 20)} MB`;

/** Each suite has its own sizes and rounds, so they are read from what it measured. */
function describeInputs(rows: Row[]): string {
  const sizes = rows.map(({ bytes }) => bytes);
  const range = new Set([Math.min(...sizes), Math.max(...sizes)].map(formatSize));
  return `${[...range].join(" to ")} an input, ${count((rows[0] as Row).rounds, "round")}`;
}

/** What one job has measured of one suite. */
interface Outcome {
  job: Job;
  stage: "running" | "finished" | "failed";
  rows: Row[];
  failure?: string;
}

/** An earlier outcome stands until its suite starts again. */
function withReport(outcome: Outcome, report: Exclude<Report, { type: "end" }>, job: Job): Outcome {
  switch (report.type) {
    case "start":
      return { job, stage: "running", rows: [] };
    case "row":
      return { ...outcome, rows: [...outcome.rows, report.row] };
    case "finish":
      return { ...outcome, stage: "finished" };
    case "failure":
      return { ...outcome, stage: "failed", failure: report.message };
  }
}

interface OutcomeProps {
  outcome: Outcome;
  comparisons: Comparison[];
  latestJob: Job | undefined;
  isRunning: boolean;
}

function OutcomeView({ outcome, comparisons, latestJob, isRunning }: OutcomeProps) {
  const { job, stage, rows, failure } = outcome;
  const isLive = isRunning && job === latestJob;
  return (
    <>
      <p className="muted measured">
        {job !== latestJob && <span className="badge">From an earlier run</span>}{" "}
        {rows.length > 0 && describeInputs(rows)}
      </p>
      {stage === "running" && !isLive && (
        <p className="notice warn">Stopped after {count(rows.length, "input")}, so there is no mean.</p>
      )}
      <Charts comparisons={comparisons} rows={rows} isWhole={stage === "finished"} />
      {failure && <p className="notice danger">{failure}</p>}
      {stage === "running" && isLive && <progress aria-label="Running" />}
    </>
  );
}

function Benchmark() {
  const [size, setSize] = useState<keyof typeof SIZES>("quick");
  const [job, setJob] = useState<Job>();
  const [isRunning, setIsRunning] = useState(false);
  const [status, setStatus] = useState("");
  const [outcomes, setOutcomes] = useState<Record<string, Outcome>>({});

  const finish = useCallback((message: string) => {
    setIsRunning(false);
    setStatus(message);
  }, []);
  const start = (suiteIds: string[]) => {
    setJob({ ...SIZES[size], suiteIds });
    setIsRunning(true);
    setStatus("Running. Keep this tab in front.");
  };

  useEffect(() => {
    if (!job || !isRunning) return;
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onerror = ({ message }) => finish(`The benchmark could not run: ${message ?? "its worker did not load."}`);
    worker.onmessage = ({ data: report }: MessageEvent<Report>) => {
      if (report.type === "end") return finish("Finished.");
      setOutcomes((before) => ({ ...before, [report.id]: withReport(before[report.id] as Outcome, report, job) }));
    };
    worker.postMessage(job);
    return () => worker.terminate();
  }, [job, isRunning, finish]);

  return (
    <>
      <Intro title="Measure it in your own browser">
        The suites of <code>npm run bench</code>, on generated data. Contenders take turns, and must first agree on
        every value. These are ratios of total time: <a href="./table.html">the Table page</a> shows how long a page
        freezes.
      </Intro>
      <div className="panel controls">
        <Select label="Size" options={SIZE_NAMES} value={size} onChange={setSize} />
        <button
          type="button"
          className="primary"
          disabled={isRunning}
          onClick={() => start(suites.map(({ id }) => id))}
        >
          Run all
        </button>
        <button type="button" disabled={!isRunning} onClick={() => finish("Stopped.")}>
          Stop
        </button>
        <p role="status">{status}</p>
        <p className="legend muted">
          <span>
            <i className="bar" /> json-sluice is faster
          </span>
          <span>
            <i className="bar slower" /> slower
          </span>
          <span>The line is 1×; the scale is logarithmic.</span>
        </p>
      </div>
      <div className="suites">
        {suites.map(({ id, title, comparisons }) => (
          <section className="panel" key={id} aria-label={title}>
            <div className="panel-head">
              <h2>{title}</h2>
              <button
                type="button"
                className="small"
                disabled={isRunning}
                aria-label={`Run: ${title}`}
                onClick={() => start([id])}
              >
                Run
              </button>
            </div>
            <div className="panel-body">
              {outcomes[id] ? (
                <OutcomeView outcome={outcomes[id]} comparisons={comparisons} latestJob={job} isRunning={isRunning} />
              ) : (
                <p className="empty">
                  {isRunning && job?.suiteIds.includes(id) ? "Waiting for its turn." : "Not run yet."}
                </p>
              )}
            </div>
          </section>
        ))}
      </div>
    </>
  );
}

mountPage("bench", <Benchmark />);
