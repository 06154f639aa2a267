import { type Pack, postedTapes } from "../engine/posted.js";
import { checkOptions, FUNCTION, parseRules, type Rules } from "../options/check.js";
import type { ReaderFunction, SourceForm } from "../options/overloads.js";
import type { ParseOptions, Source } from "../options/types.js";
import { RecordDecoder } from "../records/decoder.js";
import { Pump, type ValueIterator } from "../stream/pump.js";
import type { WorkerOptions } from "./connect.js";
import { RemoteSource } from "./remote-source.js";

interface WorkerForm extends SourceForm {
  extra: WorkerOptions;
}

const workerRules = (): Rules<WorkerOptions> => ({ createWorker: FUNCTION, onFallback: FUNCTION });

/**
 * The values in a source, which is read in a worker. A URL, a Request or a Blob never passes through the page.
 *
 * @example
 * for await (const rows of parse(new URL("/export.ndjson", location.href), { batch: true })) grid.append(rows);
 */
export const parse = function parse(
  source: Source,
  options: ParseOptions & WorkerOptions = {},
): ValueIterator<unknown> {
  checkOptions(options, { ...parseRules(), ...workerRules() });
  const { signal, yieldEvery } = options;
  const decoder = new RecordDecoder(postedTapes, options);
  return new Pump<Pack, unknown>(decoder, (receiver) => new RemoteSource(source, decoder.plan, options, receiver), {
    signal,
    yieldEvery,
  });
} as ReaderFunction<WorkerForm>;
