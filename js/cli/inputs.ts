// From the command's arguments to the files that it serves. Each failure is an Error with one sentence for the user.

import { createReadStream, openSync } from "node:fs";
import { access, constants, readdir, stat } from "node:fs/promises";
import { Socket } from "node:net";
import { basename, join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { isatty } from "node:tty";
import { getSystemErrorMap } from "node:util";
import { checkFileCount, couldBeLog, HEAD_BYTES, isHidden, leftOutText } from "../viewer/folder.js";
import { Spool } from "./spool.js";

/** A pipe that closes at once with nothing in it is refused before a browser opens. A quiet one is not waited for. */
const PIPE_PATIENCE_MILLISECONDS = 300;

export interface Input {
  /** What the viewer calls it. */
  name: string;
  path: string;
  /** Present if `path` is a copy of a pipe. */
  spool?: Spool;
}

/** The system's own words, such as "no such file or directory", without the name of the call that failed. */
export function reasonOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Read as a file, a quiet pipe would block a thread, for which the process then waits when it is told to end. */
const openPipe = (path: string): Readable =>
  new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });

async function spoolPipe(pipe: Readable, name: string, onFailure: (error: Error) => void): Promise<Input> {
  const spool = new Spool();
  const filling = spool.fill(pipe).then(
    () => spool.size === 0 && onFailure(new Error(`There is no log to show: ${name} ended with nothing in it.`)),
    (error) => onFailure(new Error(`Cannot copy ${name} to a temporary file: ${reasonOf(error)}.`)),
  );
  const started = spool.passes(0).then(() => spool.size === 0 && filling);
  await Promise.race([started, sleep(PIPE_PATIENCE_MILLISECONDS)]);
  return { name, path: spool.path, spool };
}

/** Adds the logs in and under a folder to `found`. A link to a file counts, as in Kubernetes' /var/log/containers. */
async function walk(folder: string, prefix: string, found: Input[], leftOut: string[]): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  for (const entry of entries.sort((one, other) => one.name.localeCompare(other.name))) {
    if (isHidden(entry.name)) continue;
    const [path, name] = [join(folder, entry.name), prefix + entry.name];
    try {
      if (entry.isDirectory()) await walk(path, `${name}/`, found, leftOut);
      else if (await holdsLog(path)) found.push({ name, path });
      else leftOut.push(name);
    } catch (error) {
      if (error instanceof RangeError) throw error;
      leftOut.push(name);
    }
    checkFileCount(found.length + leftOut.length);
  }
}

async function holdsLog(path: string): Promise<boolean> {
  return (await stat(path)).isFile() && couldBeLog(await buffer(createReadStream(path, { end: HEAD_BYTES - 1 })));
}

async function inputsAt(path: string, leftOut: string[], onFailure: (error: Error) => void): Promise<Input[]> {
  if (path === "-") {
    if (isatty(0)) throw new Error("There is no log to show: name a file or a folder, or pipe one in.");
    return [await spoolPipe(process.stdin, "stdin", onFailure)];
  }
  const stats = await access(path, constants.R_OK)
    .then(() => stat(path))
    .catch((error: unknown) => {
      throw new Error(`Cannot read ${path}: ${reasonOf(error)}.`);
    });
  if (stats.isFile()) return [{ name: basename(path), path }];
  // A shell gives `<(kubectl logs api)` as the path of a pipe.
  if (stats.isFIFO()) return [await spoolPipe(openPipe(path), path, onFailure)];
  if (!stats.isDirectory()) throw new Error(`Cannot read ${path}: it is not a file, a folder or a pipe.`);
  const found: Input[] = [];
  await walk(path, "", found, leftOut);
  if (found.length === 0)
    throw new Error(`There is no log to show: ${path} has no text or gzip file that can be read.`);
  return found;
}

/** `onFailure` hears of a pipe that fails, which may be long after this has resolved. */
export async function findInputs(
  paths: readonly string[],
  onFailure: (error: Error) => void,
): Promise<{ inputs: Input[]; remarks: string[] }> {
  const leftOut: string[] = [];
  // A file that is named, and is in a named folder too, would have each row twice.
  const byPath = new Map<string, Input>();
  for (const path of new Set(paths.length > 0 ? paths : ["-"])) {
    for (const input of await inputsAt(path, leftOut, onFailure)) byPath.set(resolve(input.path), input);
    checkFileCount(byPath.size);
  }
  const all = [...byPath.values()];
  const isAmbiguous = (input: Input): boolean => all.some((other) => other !== input && other.name === input.name);
  return {
    inputs: all.map((input) => (isAmbiguous(input) && !input.spool ? { ...input, name: input.path } : input)),
    remarks: leftOut.length > 0 ? [leftOutText(leftOut)] : [],
  };
}
