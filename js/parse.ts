import { warmUp } from "./engine/index.js";
import { standardEngine } from "./engine/standard.js";
import { checkOptions, parseRules } from "./options/check.js";
import type { ReaderFunction, SourceForm } from "./options/overloads.js";
import type { ParseOptions, Source } from "./options/types.js";
import { RecordDecoder } from "./records/decoder.js";
import { Pump, type ValueIterator } from "./stream/pump.js";
import { openSource } from "./stream/source.js";

// It shares the function's name, so that a user's own declarations can name the type of `{ parse }`.
export interface parse extends ReaderFunction<SourceForm> {}

/**
 * The values in a source. It sees a Response's status and headers, and leaving the loop cancels the source.
 *
 * @example
 * for await (const event of parse(fetch("/events"))) render(event);
 */
export const parse = function parse(source: Source, options: ParseOptions = {}): ValueIterator<unknown> {
  checkOptions(options, parseRules());
  const decoder = new RecordDecoder(standardEngine, options);
  warmUp(standardEngine);
  return new Pump(decoder, (receiver) => openSource(source, receiver), options);
} as parse;
