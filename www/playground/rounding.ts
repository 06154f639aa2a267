// Finds an integer that lost digits on its way to a double.

import type { Source } from "json-sluice";
import { type Description, mapSchemas, readItems } from "./description.js";

function holds(value: unknown, test: (member: unknown) => boolean): boolean {
  const pending = [value];
  for (const next of pending) {
    if (test(next)) return true;
    if (typeof next === "object" && next !== null) for (const member of Object.values(next)) pending.push(member);
  }
  return false;
}

/** Whether a value holds a whole number too large for a double to tell from its neighbours. */
export const mayBeRounded = (value: unknown): boolean =>
  holds(value, (member) => Number.isInteger(member) && !Number.isSafeInteger(member));

/**
 * The first line with an integer that `bigInts` would keep exact. A double cannot say whether it was written as such an
 * integer or as `5.97e24`, so the source is read once more with that option.
 */
export async function findRoundedLine(
  open: () => Source,
  { options }: Description,
  signal: AbortSignal,
): Promise<number | undefined> {
  const exact = { options: { ...mapSchemas(options, () => undefined), bigInts: "bigint" }, skip: true };
  try {
    for await (const items of readItems(open, exact, { signal, onError: () => {} })) {
      const rounded = items.find(({ value }) => holds(value, (member) => typeof member === "bigint"));
      if (rounded) return rounded.line;
    }
  } catch {
    // The run meets the same failure, and shows it.
  }
  return undefined;
}
