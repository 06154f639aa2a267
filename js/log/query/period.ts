// The times that a query can name. Each stands for its whole period, as far as it was written: a day, a minute or less.

import { DAY, toTime, type Zone } from "../time.js";

const MINUTE = 60_000;
const WRITTEN_TIME =
  /^(?:(?<date>\d{4}[-/]\d\d[-/]\d\d)(?:$|[Tt]| +))?(?:(?<clock>\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?<offset>[Zz]|UTC|[+-]\d\d(?::?\d\d)?)?)?$/;

/** A time, and how long it lasts as it was written: `22:03` is a minute. */
export interface Period {
  start: number;
  length: number;
}

function lengthOf(clock: string | undefined): number {
  if (clock === undefined) return DAY;
  const [, , second, fraction] = clock.split(/[:.,]/);
  return second === undefined ? MINUTE : Math.max(1, 1000 / 10 ** (fraction?.length ?? 0));
}

/** `someDay` is a time on the day that a clock without a date is taken to be on. */
export function readPeriod(text: string, zone: Zone | undefined, someDay?: number): Period | undefined {
  const { date, clock, offset } = WRITTEN_TIME.exec(text)?.groups ?? {};
  const dayOf = (time: number): string => new Date(zone?.toLocal(time) ?? time).toISOString().slice(0, 10);
  const day = date?.replaceAll("/", "-") ?? (clock && someDay !== undefined ? dayOf(someDay) : undefined);
  if (day === undefined) return undefined;
  const written = toTime(`${day}T${(clock ?? "00:00").replace(/^\d:/, "0$&")}${offset?.toUpperCase() ?? ""}`);
  // Some engines read the 31st of February as a day in March.
  if (Number.isNaN(written) || !new Date(toTime(day)).toISOString().startsWith(day)) return undefined;
  if (offset || !zone) return { start: written, length: lengthOf(clock) };
  const start = zone.fromLocal(written);
  return { start, length: clock ? lengthOf(clock) : zone.fromLocal(written + DAY) - start };
}

/** A count of seconds, or of smaller units, since 1970. */
export function readEpoch(text: string): Period | undefined {
  const start = /^[\d.]+$/.test(text) ? Math.floor(toTime(text)) : Number.NaN;
  return Number.isNaN(start) ? undefined : { start, length: /^\d{9,11}$/.test(text) ? 1000 : 1 };
}

/** The times that stand to a period as the operator says: from one, inclusive, to another. */
export function rangeOf(operator: string, { start, length }: Period): { from: number; to: number } {
  // Whoever asks what came after 08:45 means 08:45:20 too.
  if (operator === ">") return { from: start + (length === MINUTE ? 1 : length), to: Infinity };
  if (operator === ">=") return { from: start, to: Infinity };
  if (operator === "<") return { from: -Infinity, to: start };
  if (operator === "<=") return { from: -Infinity, to: start + length };
  return { from: start, to: start + length };
}
