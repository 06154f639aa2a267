// Watching a remote file for growth.

import { isTransient, sleep } from "../../fetch/backoff.js";
import { decodeUtf8 } from "../../text.js";
import { messageOf } from "../notes.js";
import type { Turns } from "../signals.js";
import { LF, readBytes } from "./bytes.js";
import { addressOf, type RequestOption } from "./http.js";
import { GZIP, type Probed, probe } from "./probe.js";
import { checkGrowth, type RemoteFile } from "./remote-file.js";
import { isJson, openSource } from "./source.js";

const STRETCH_BYTES = 4 * 2 ** 20;

export const HELD_BACK = "The last line is still being written, and is not shown yet.";
const outageNote = (error: unknown): string =>
  `New rows cannot be fetched at the moment, and following goes on. ${messageOf(error)}`;

/**
 * Polls until `signal` aborts. It outlasts a failure that may pass, and throws any other.
 * `tell` is given a note on the last failure, or `undefined` after a poll that worked.
 */
export async function keepPolling(
  poll: () => Promise<unknown>,
  interval: number,
  signal: AbortSignal,
  tell: (note: string | undefined) => void,
): Promise<void> {
  while (!signal.aborted) {
    try {
      await poll();
      tell(undefined);
    } catch (error) {
      if (signal.aborted) break;
      if (!isTransient(error)) {
        tell(`Following has stopped. ${messageOf(error)}`);
        throw error;
      }
      tell(outageNote(error));
    }
    await sleep(interval, signal);
  }
  tell(undefined);
}

export interface Watching {
  request: RequestOption;
  signal: AbortSignal;
  /** The milliseconds between polls. */
  interval: number;
  /** Each request waits its turn here, since a browser has few connections for all the files that are watched. */
  turns: Turns;
  /** Called whenever the whole file has been given, or a failure holds up the rest, with a note if one is due. */
  onRest(note: string | undefined): void;
}

/** What follows the file's last line end, as far as its last sample shows. */
function lastLineOf({ samples }: RemoteFile): string {
  const text = decodeUtf8(samples.at(-1)?.bytes ?? new Uint8Array());
  return text.slice(text.lastIndexOf("\n") + 1);
}

/** A file from its start and then as it grows, until the signal aborts. One that cannot be read by Range is read once. */
export async function* growingFile(url: URL, watching: Watching): AsyncGenerator<Uint8Array> {
  const { request, signal, interval, turns, onRest } = watching;
  const inTurn = <T>(step: () => Promise<T>): Promise<T> => turns.take([signal], step);
  let found: Probed | undefined;
  /** The last line was given a line end that the file did not have yet. */
  let isLineEnded = false;
  for (let offset = 0; !signal.aborted; await sleep(interval, signal)) {
    try {
      found ??= await inTurn(() => probe(url, { request, signal }));
      if (!("file" in found)) break;
      const { file } = found;
      file.init = (await addressOf(url, request)).init;
      await inTurn(() => checkGrowth(file, signal));
      while (offset < file.size) {
        const bytes = await inTurn(() => readBytes(file, offset, offset + STRETCH_BYTES, signal));
        offset += bytes.length;
        yield isLineEnded && bytes[0] === LF ? bytes.subarray(1) : bytes;
        isLineEnded = false;
      }
      // A writer that puts a line end only between records has finished its last one if that is JSON.
      const lastLine = lastLineOf(file);
      if (!isLineEnded && lastLine.startsWith("{") && isJson(lastLine)) {
        isLineEnded = true;
        yield Uint8Array.of(LF);
      }
      onRest(lastLine && !isLineEnded ? HELD_BACK : undefined);
    } catch (error) {
      if (!isTransient(error)) throw error;
      onRest(outageNote(error));
    }
  }
  if (!found || "file" in found) return;
  const { bytes } = await openSource(found.response ?? url, { signal, request, isPatient: true });
  yield* bytes as AsyncIterable<Uint8Array>;
  onRest(found.reason === GZIP ? undefined : `It cannot be followed, since ${found.reason}.`);
}
