// The page's suites. The first two race the applications of bench/fetch, but on a Blob and in wall time, since the page
// may have no server and cannot read the CPU's clocks.

import { loop, loopColumns } from "../../bench/fetch/contenders/loops.js";
import { batch, columns, pipe } from "../../bench/fetch/contenders/page.js";
import { worker, workerColumns } from "../../bench/fetch/contenders/worker.js";
import type { Contender as Application, Task } from "../../bench/fetch/task.js";
import { generateLog } from "../../bench/suites/generate.js";
import { suites as fromMemory } from "../../bench/suites/index.js";
import { type Bytes, encode, MEGABYTE, repeat } from "../../bench/suites/input.js";
import { type Contender, keep, type Row, race, type Settings, type Suite } from "../../bench/suites/measure.js";

const LOOP = "plain loop";

interface LogRecord {
  time: string;
  level: string;
  milliseconds: number;
}

interface LogColumns {
  time: Float64Array;
  level: { codes: Int32Array };
  milliseconds: Float64Array;
}

const LOG_COLUMNS: Pick<Task, "columns" | "fill"> = {
  columns: {
    time: { field: "time", type: "time" },
    level: { field: "level", type: "category" },
    milliseconds: { field: "milliseconds", type: "float64" },
  },
  fill(record: LogRecord, columns, at, dictionaries) {
    const { time, level, milliseconds } = columns as unknown as LogColumns;
    time[at] = Date.parse(record.time);
    level.codes[at] = dictionaries.level?.codeOf(record.level) as number;
    milliseconds[at] = record.milliseconds;
  },
};

function raceOnBlob(
  name: string,
  lines: Bytes,
  applications: Record<string, Application>,
  { megabytes, rounds }: Settings,
): Promise<Row> {
  const source = new Blob([repeat(lines, megabytes * MEGABYTE)], { type: "application/x-ndjson" });
  // These applications need no filter, and no worker of their own.
  const task = { source, keepOneIn: 1, ...LOG_COLUMNS } as Task;
  const contenders = Object.entries(applications).map(([label, read]): [string, Contender] => [
    label,
    async (consume) => {
      const kept = await read(task);
      // A timed round has the consumer `keep`, and must not pay for reading columns back.
      if (consume !== keep) for (const row of Array.isArray(kept) ? kept : kept.picked()) consume(row);
    },
  ]);
  return race(name, source.size, Object.fromEntries(contenders), rounds);
}

const againstLoop = (...names: string[]): Suite["comparisons"] =>
  names.map((ours) => ({ label: `${ours} / ${LOOP}`, ours, rivals: [LOOP] }));

const keptRows: Suite = {
  id: "kept-rows",
  title: "A response with every row kept",
  comparisons: againstLoop("batch", "JsonParseStream", "in the worker"),
  async *run(settings) {
    const applications = { [LOOP]: loop, batch, JsonParseStream: pipe, "in the worker": worker };
    for (const { name, bytes } of settings.samples) yield await raceOnBlob(name, bytes, applications, settings);
  },
};

const keptColumns: Suite = {
  id: "kept-columns",
  title: "Three columns as typed arrays",
  comparisons: againstLoop("parseColumns", "in the worker"),
  async *run(settings) {
    const applications = { [LOOP]: loopColumns, parseColumns: columns, "in the worker": workerColumns };
    yield await raceOnBlob("log records", encode(generateLog()), applications, settings);
  },
};

export const suites: Suite[] = [keptRows, keptColumns, ...fromMemory];
