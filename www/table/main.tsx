import { useReducer, useState } from "react";
import { flushSync } from "react-dom";
import { SIZES } from "../api/table.js";
import { hasServer } from "../shared/endpoint.js";
import { Failure } from "../shared/failure.js";
import { Select } from "../shared/fields.js";
import { Intro, mountPage } from "../shared/page.js";
import { count } from "../shared/plural.js";
import { Chart } from "./chart.js";
import { List } from "./list.js";
import { type Choice, Load } from "./load.js";
import { FILTERS, METHODS, type MethodId } from "./methods.js";
import { type Scores, ScoreTable } from "./scores.js";
import { Store } from "./store.js";
import "./table.css";

const namesOf = <Id extends string>(choices: Record<Id, { name: string }>) =>
  Object.fromEntries(Object.entries<{ name: string }>(choices).map(([id, { name }]) => [id, name])) as Record<
    Id,
    string
  >;

const SIZE_NAMES = Object.fromEntries(SIZES.map((rows) => [rows, count(rows, "row")]));
const NO_ROWS = new Store();

/** Timings are compared only between loads of the same rows. */
const scoresKey = ({ rows, filter }: Choice): string => `${rows} ${filter}`;

function describe({ stage, choice, store, timings }: Load): string {
  const rows = count(store.length, "row");
  const { name } = METHODS[choice.method];
  switch (stage) {
    case "preparing":
      return "Writing the rows, which is not timed.";
    case "reading":
      return `${name}: reading.`;
    case "done":
      return `${name}: ${rows}.${timings ? "" : " The tab was hidden, so there are no timings."}`;
    case "cancelled":
      return `Cancelled after ${rows}.`;
    case "failed":
      return `Failed after ${rows}.`;
  }
}

function TablePage() {
  const [choice, setChoice] = useState<Choice>({ method: "worker", rows: Math.max(...SIZES), filter: "all" });
  const [load, setLoad] = useState<Load>();
  const [scores, setScores] = useState<Record<string, Scores>>({});
  const [loadsStarted, countLoad] = useReducer((before: number) => before + 1, 0);
  const [, render] = useReducer((before: number) => before + 1, 0);

  async function start(methods: MethodId[]): Promise<void> {
    const key = scoresKey(choice);
    for (const method of methods) {
      const next = new Load({ ...choice, method });
      setChoice(next.choice);
      setLoad(next);
      countLoad();
      // The frame that is timed must be the one that shows the rows.
      await next.run(() => flushSync(render));
      render();
      if (!next.timings) return;
      const { timings } = next;
      setScores((before) => ({ ...before, [key]: { ...before[key], [method]: timings } }));
    }
  }

  const store = load?.store ?? NO_ROWS;
  const isActive = load?.isActive ?? false;
  const choose = (change: Partial<Choice>): void => setChoice({ ...choice, ...change });
  return (
    <>
      <Intro title="A million rows, with the page alive">
        Read the same rows in five ways, and watch the dot: it moves only while the page's thread is free.
      </Intro>
      <div className="panel loader">
        <div className="controls">
          <fieldset disabled={isActive}>
            <Select
              label="Read with"
              options={namesOf(METHODS)}
              value={choice.method}
              onChange={(method) => choose({ method })}
            />
            <Select
              label="Size"
              options={SIZE_NAMES}
              value={String(choice.rows)}
              onChange={(rows) => choose({ rows: Number(rows) })}
            />
            <Select
              label="Filter"
              options={namesOf(FILTERS)}
              value={choice.filter}
              onChange={(filter) => choose({ filter })}
            />
          </fieldset>
          <div className="row">
            <button type="button" className="primary" disabled={isActive} onClick={() => start([choice.method])}>
              Load
            </button>
            <button type="button" disabled={isActive} onClick={() => start(Object.keys(METHODS) as MethodId[])}>
              Compare all
            </button>
            <button type="button" disabled={!isActive} onClick={() => load?.cancel()}>
              Cancel
            </button>
          </div>
          <p role="status">{load && describe(load)}</p>
        </div>
        <code>{METHODS[choice.method].code}</code>
        <progress
          aria-label="Bytes read"
          value={load?.stage === "done" ? 1 : (load?.progress ?? (isActive ? undefined : 0))}
        />
      </div>
      {load?.stage === "failed" && <Failure error={load.error} />}
      <section className="panel" aria-labelledby="chart-title">
        <div className="panel-head">
          <h2 id="chart-title">
            Flow through the gates <span className="muted">in m³/s: the mean and the range</span>
          </h2>
          <span className={isActive ? "pulse beating" : "pulse"} />
        </div>
        <div className="panel-body">
          <Chart store={store} length={store.length} />
        </div>
      </section>
      <div className="halves">
        <section className="panel" aria-labelledby="scores-title">
          <div className="panel-head">
            <h2 id="scores-title">Measured on this page</h2>
            <span className="muted">Shorter is better</span>
          </div>
          <div className="panel-body">
            <ScoreTable scores={scores[scoresKey(choice)] ?? {}} />
            <p className="muted note">
              {hasServer
                ? "Each load is a real fetch of rows that the server wrote beforehand."
                : "This copy has no server, so a worker writes the rows into a Blob beforehand. Like a cached response, a Blob never makes the loop wait, so the loop never lets the page draw."}{" "}
              The times include drawing, and a first load includes starting up.
            </p>
          </div>
        </section>
        <div className="panel">
          <div className="panel-head">
            <h2>Readings</h2>
            <span className="muted">{count(store.length, "row")}</span>
          </div>
          <List key={loadsStarted} store={store} length={store.length} />
        </div>
      </div>
    </>
  );
}

mountPage("table", <TablePage />);
