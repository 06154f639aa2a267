// Times and their zones. The core reads a time that names no zone as if it were UTC, which is called a local time.
//
// `toTime` is for values that the user holds. It must work before `init` and where WebAssembly is forbidden, so it does
// not call the core, which reads the rows' times. `tests/node/log/to-time.test.js` holds the two together.

import { isObject } from "../options/check.js";

const DATE_AND_TIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d([.,]\d+)?)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)?)?$/;
const DECIMAL = /^\d{9,}(\.\d+)?$/;

function fromText(text: string): number {
  // Engines read almost any text with a digit as a date, each in its own way, so only ISO 8601 is let through.
  if (!DATE_AND_TIME.test(text)) return DECIMAL.test(text) ? fromEpoch(Number(text)) : Number.NaN;
  if (text[10] === "T" && text.endsWith("Z") && text[19] !== ",") return Date.parse(text);
  const [, clock = "00:00", zone = ""] = /^.{11}([\d:.,]+) ?([+-].+)?/.exec(text) ?? [];
  const offset = zone ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}` : "Z";
  return Date.parse(`${text.slice(0, 10)}T${clock.replace(",", ".")}${offset}`);
}

/** The unit follows from the size, for any time from 1973 to 5138. */
function fromEpoch(count: number): number {
  if (count < 0 || count >= 1e20) return Number.NaN;
  return count < 1e11 ? count * 1e3 : count < 1e14 ? count : count < 1e17 ? count / 1e3 : count / 1e6;
}

/**
 * A log's time in milliseconds since 1970, or NaN. It reads ISO 8601 text (as UTC if it names no zone); seconds,
 * milliseconds, microseconds or nanoseconds since 1970; and MongoDB's `{ $date }`.
 */
export function toTime(value: unknown): number {
  if (typeof value === "string") return fromText(value);
  if (typeof value === "number" || typeof value === "bigint") return fromEpoch(Number(value));
  return isObject(value) ? toTime(value.$date ?? value.$numberLong) : Number.NaN;
}

export const DAY = 86_400_000;
/** Zones change their offset on a quarter of an hour. */
const STEP = 900_000;
const MAX_CACHED = 10_000;

export class Zone {
  readonly #format: Intl.DateTimeFormat;
  readonly #offsets = new Map<number, number>();

  /** Throws a RangeError if there is no such zone. */
  constructor(timeZone: string) {
    const [year, month, day, hour, minute, second] = new Array<"numeric">(6).fill("numeric");
    const options = { timeZone, hourCycle: "h23", year, month, day, hour, minute, second } as const;
    this.#format = new Intl.DateTimeFormat("en-US", options);
  }

  toLocal(time: number): number {
    return Number.isFinite(time) ? time + this.#offsetAt(time) : time;
  }

  /** The hour that comes twice in autumn is read as the first of the two. */
  fromLocal(local: number): number {
    const early = local - this.#offsetAt(local - DAY);
    if (this.toLocal(early) === local) return early;
    const late = local - this.#offsetAt(local + DAY);
    return this.toLocal(late) === local ? late : early;
  }

  #offsetAt(time: number): number {
    const step = Math.floor(time / STEP);
    let offset = this.#offsets.get(step);
    if (offset === undefined) {
      const start = step * STEP;
      const parts = this.#format.formatToParts(start);
      const part = (name: string): number => Number(parts.find(({ type }) => type === name)?.value);
      offset =
        Date.UTC(part("year"), part("month") - 1, part("day"), part("hour"), part("minute"), part("second")) - start;
      if (this.#offsets.size >= MAX_CACHED) this.#offsets.clear();
      this.#offsets.set(step, offset);
    }
    return offset;
  }
}

const zones = new Map<string, Zone>();

/** `undefined` stands for UTC, where nothing needs to be shifted. */
export function zoneOf(name: string | undefined): Zone | undefined {
  if (name === undefined) return undefined;
  if (!zones.has(name)) zones.set(name, new Zone(name));
  return zones.get(name);
}
