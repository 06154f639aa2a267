import { checkOptions } from "../options/check.js";
import { remoteRules } from "./check.js";
import { Log } from "./log.js";
import { openRemoteLog, type RemoteLog } from "./remote-log.js";
import { probe } from "./source/probe.js";
import { isSource, isUrl } from "./source/source.js";
import type { LogOptions, LogSource, RemoteLogOptions } from "./types.js";

/** Opens a remote log, which is read by HTTP Range. It resolves once its first rows can be read. */
export function openLog(url: URL, options?: RemoteLogOptions): Promise<RemoteLog>;
/** Indexes a log, or several on one timeline. For its rows before that ends, use `new Log()` and `end(source)`. */
export function openLog(source: Exclude<LogSource, URL> | readonly LogSource[], options?: LogOptions): Promise<Log>;
export async function openLog(
  source: LogSource | readonly LogSource[],
  options: LogOptions = {},
): Promise<Log | RemoteLog> {
  if (isUrl(source)) {
    checkOptions(options, remoteRules());
    return openRemoteLog(source, await probe(source, options), options);
  }
  if (!Array.isArray(source) && !isSource(source)) {
    throw new TypeError(
      "openLog needs a Blob or a File, a Response, a ReadableStream, an async iterable, a URL object, or an array of these.",
    );
  }
  const log = new Log(options);
  try {
    await log.end(source);
    return log;
  } catch (error) {
    log.close();
    throw error;
  }
}
