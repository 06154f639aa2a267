// One made-up shop's log in several formats, and for each the loop that someone would write for it alone.

import { samplePieces } from "../../www/logs/sample.js";

interface SampleRecord {
  time: string;
  level: string;
  service: string;
  msg: string;
  method?: string;
  path?: string;
  status?: number;
  duration_ms?: number;
  key?: string;
  user?: { id: number };
}

export interface TextFormat {
  write(record: SampleRecord): string;
  /** Finds a line's time and level. It has the flags g and m, so that it can run over one line or many. */
  expression: RegExp;
  timeOf(match: RegExpExecArray): number;
  levelOf(match: RegExpExecArray): string;
}

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const LEVEL_OF_NAME: Record<string, string> = { DEBUG: "debug", INFO: "info", WARN: "warn", ERROR: "error" };
const LEVEL_OF_STATUS: Record<string, string> = { 4: "warn", 5: "error" };

/** A message with ids and numbers in it. */
const messageOf = ({ msg, key, user, duration_ms }: SampleRecord): string =>
  user ? `${msg} for user ${user.id} after ${duration_ms}ms` : `${msg} for ${key?.replace(":", "-")}`;

function writeCombined({ time, method = "GET", path = "/", status = 304, user }: SampleRecord): string {
  const stamp = `${time.slice(8, 10)}/${MONTHS[Number(time.slice(5, 7)) - 1]}/${time.slice(0, 4)}:${time.slice(11, 19)}`;
  const agent = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0";
  const id = user?.id ?? 0;
  return `10.0.${id % 256}.${id % 199} - - [${stamp} +0000] "${method} ${path} HTTP/1.1" ${status} ${id} "-" "${agent}"`;
}

export const TEXT_FORMATS = {
  "a time and a level": {
    write: (record) => `${record.time} ${record.level.toUpperCase()} [${record.service}] ${messageOf(record)}`,
    expression: /^(\S+) ([A-Z]+) /gm,
    timeOf: (match) => Date.parse(match[1] as string),
    levelOf: (match) => LEVEL_OF_NAME[match[2] as string] as string,
  },
  logfmt: {
    write: ({ time, level, service, msg, method = "GET", path = "/", status = 304, duration_ms = 0 }) =>
      `time=${time} level=${level.toUpperCase()} msg="${msg}" service=${service} method=${method} path=${path} status=${status} took=${duration_ms}ms`,
    expression: /^time=(\S+) level=([A-Z]+) /gm,
    timeOf: (match) => Date.parse(match[1] as string),
    levelOf: (match) => LEVEL_OF_NAME[match[2] as string] as string,
  },
  "the combined format": {
    write: writeCombined,
    expression: /^\S+ \S+ \S+ \[(\d\d)\/(\w+)\/(\d+):(\d\d):(\d\d):(\d\d) \+0000\] "[^"]*" (\d)/gm,
    timeOf: ([, day, month, year, hour, minute, second]) =>
      Date.UTC(
        Number(year),
        MONTHS.indexOf(month as string),
        Number(day),
        Number(hour),
        Number(minute),
        Number(second),
      ),
    levelOf: (match) => LEVEL_OF_STATUS[match[7] as string] ?? "info",
  },
} satisfies Record<string, TextFormat>;

export type TextFormatName = keyof typeof TEXT_FORMATS;

export const writeJsonWithIds = (record: SampleRecord): string => JSON.stringify({ ...record, msg: messageOf(record) });

/** About `size` bytes. Making each line anew would take longer than the benchmark, so the same few megabytes repeat. */
export function* repeatedLines(size: number, write: (record: SampleRecord) => string): Generator<Uint8Array> {
  const sample = [...samplePieces(Math.min(size, 8e6))].map((piece) => new TextDecoder().decode(piece)).join("");
  const records = sample.split("\n").filter((line) => line.startsWith("{"));
  const bytes = new TextEncoder().encode(records.map((line) => `${write(JSON.parse(line))}\n`).join(""));
  for (let written = 0; written < size; written += bytes.length) yield bytes;
}
