import { postedTapes } from "../engine/posted.js";
import { checkOptions, parseRules } from "../options/check.js";
import type { ReaderFunction, SourceForm } from "../options/overloads.js";
import type { ParseOptions, Source } from "../options/types.js";
import { RecordDecoder } from "../records/decoder.js";
import type { ValueIterator } from "../stream/pump.js";
import { type WorkerOptions, workerRules } from "./connect.js";
import { readRemotely } from "./remote-source.js";

interface WorkerForm extends SourceForm {
  extra: WorkerOptions;
}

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
  const decoder = new RecordDecoder(postedTapes, options);
  return readRemotely(source, decoder.plan, decoder, options);
} as ReaderFunction<WorkerForm>;
