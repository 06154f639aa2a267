import { isObject } from "../options/check.js";

/** The value of a dotted field, found as `where` finds it: the longest key that leads to it wins. */
export function fieldOf(value: unknown, name: string): unknown {
  if (!isObject(value)) return undefined;
  if (Object.hasOwn(value, name)) return value[name];
  for (let dot = name.lastIndexOf("."); dot >= 0; dot = name.slice(0, dot).lastIndexOf(".")) {
    const key = name.slice(0, dot);
    const found = Object.hasOwn(value, key) ? fieldOf(value[key], name.slice(dot + 1)) : undefined;
    if (found !== undefined) return found;
  }
  return undefined;
}
