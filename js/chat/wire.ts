// Events are other people's data. Any member may be missing or of another type, and that must not break a stream.

import { isObject, isString } from "../options/check.js";

export type WireObject = Record<string, unknown>;

export const END_MARKER = "[DONE]";
export const KEEP_ALIVE = /^(ping|keep[-_]?alive|heartbeat)$/i;

export const asObject = (value: unknown): WireObject => (isObject(value) ? value : {});
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asObjects = (value: unknown): WireObject[] => asList(value).filter(isObject);
export const asCount = (value: unknown): number | undefined => (typeof value === "number" ? value : undefined);
/** Providers use the empty string and `null` alike for a missing value. */
export const asText = (value: unknown): string | undefined => (isString(value) && value ? value : undefined);

/** An object or a list with nothing in it. */
export function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  return isObject(value) && Object.keys(value).length === 0;
}

/** A value's JSON text, but for a BigInt, which `JSON.stringify` refuses. */
export const spell = (value: unknown): string =>
  JSON.stringify(value, (_key, member) => (typeof member === "bigint" ? `${member}n` : member));

export function isSame(one: unknown, other: unknown): boolean {
  return one === other || (typeof one === "object" && typeof other === "object" && spell(one) === spell(other));
}

/** What to call an event that is not understood. */
export const typeOf = (event: WireObject): unknown => event.type ?? event.object ?? Object.keys(event)[0];
