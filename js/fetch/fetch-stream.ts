import { standardEngine } from "../engine/standard.js";
import type { IteratorForm, ReaderFunction } from "../options/overloads.js";
import type { ParseOptions } from "../options/types.js";
import type { ValueIterator } from "../stream/pump.js";
import { fetchWith } from "./fetch-with.js";
import type { FetchOptions, StreamUrl } from "./options.js";

interface FetchForm extends IteratorForm {
  leading: [url: StreamUrl<this["value"]>];
  extra: Omit<FetchOptions, keyof ParseOptions>;
  omitted: never;
}

// It shares the function's name, as the type of `parse` does.
export interface fetchStream extends ReaderFunction<FetchForm> {}

/**
 * `parse(fetch(url))`, plus reconnection if asked for. The request is sent when the first value is asked for.
 *
 * @example
 * for await (const event of fetchStream("/events", { reconnect: true })) render(event);
 */
export const fetchStream = function fetchStream(url: StreamUrl, options: FetchOptions = {}): ValueIterator<unknown> {
  return fetchWith(standardEngine, url, options);
} as fetchStream;
