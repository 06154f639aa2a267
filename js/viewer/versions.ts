// The versions of what people store: `view` objects and links.
//
// Version 2 added `file`, `pattern`, `context` and `layout.levels`. A view is written in the lowest version that holds it, so a
// site that has not been updated still opens what it can show rightly, and refuses the rest.

import type { ViewState } from "./types.js";

const NEWEST = 2;

export const versionOf = ({ file, pattern, context, layout }: Partial<ViewState>): number =>
  file || pattern || context || layout?.levels ? 2 : 1;

export function checkVersion(version: number, what: "link" | "view"): void {
  if (version >= 1 && version <= NEWEST) return;
  throw new RangeError(`This ${what} was made by a newer version of the viewer. Update json-sluice to open it.`);
}
