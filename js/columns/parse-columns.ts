// A page with no bundler downloads all that the entry imports, whatever it calls. So this file only checks the options
// and opens the source, and the rest, with its build of the core, is loaded by the first call.

import { StreamError } from "../errors.js";
import type { Chunk, Source } from "../options/types.js";
import { Pump } from "../stream/pump.js";
import { openSource } from "../stream/source.js";
import type { Label, Stage } from "../stream/stage.js";
import { columnsPlanOf } from "./options.js";
import type { ColumnStage } from "./stage.js";
import type { ColumnsOptions, ParseColumns, Table } from "./types.js";

/** Stands for a stage that is still loading. Until `start`, it can only be labelled and closed. */
class LateStage implements Stage<Chunk, Table> {
  readonly borrowsChunks = true;
  #stage!: ColumnStage<Chunk>;
  #label: Label = {};
  #wake!: () => void;

  start(stage: ColumnStage<Chunk>): void {
    this.#stage = stage;
    stage.label(this.#label);
    stage.onWake(this.#wake);
  }

  get isFinished(): boolean {
    return this.#stage.isFinished;
  }

  onWake(wake: () => void): void {
    this.#wake = wake;
  }

  label(label: Label): void {
    this.#label = label;
    this.#stage?.label(label);
  }

  feed(chunk: Chunk): void {
    this.#stage.feed(chunk);
  }

  end(): void {
    this.#stage.end();
  }

  take(): Table[] | undefined {
    return this.#stage.take();
  }

  takeHeld(): Table[] {
    return this.#stage?.takeHeld() ?? [];
  }

  close(): void {
    this.#stage?.close();
  }
}

/**
 * The records in a source, as tables of typed arrays. No record becomes an object.
 *
 * @example
 * for await (const { columns } of parseColumns(fetch("/flights.ndjson"), { columns: { delay: "float64" } })) {
 *   draw(columns.delay);
 * }
 */
export const parseColumns = function parseColumns(source: Source, options: ColumnsOptions) {
  const plan = columnsPlanOf(options);
  const settings = { ...options };
  const stage = new LateStage();
  const pump = new Pump(stage, (receiver) => openSource(source, receiver), settings);
  const loaded = import("./local.js").then(
    ({ localStage }) => stage.start(localStage(plan, settings)),
    (cause) => pump.fail(new StreamError("network", `parseColumns could not load its code. (${cause})`, { cause })),
  );
  const next = pump.next.bind(pump);
  pump.next = () => loaded.then(next);
  return pump;
} as ParseColumns;
