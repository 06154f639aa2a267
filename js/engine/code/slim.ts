// Takes the place of the embedded cores in `json-sluice/slim`, which carries no core.

import { StreamError } from "../../errors.js";
import type { CoreCode } from "../wasm/load.js";

let offered: CoreCode | undefined;

/** Supplies the core without starting it. The entries for edge runtimes call this: see scripts/edge-entries.mjs. */
export function offerCore(code: CoreCode): void {
  offered = code;
}

export function fullCore(): CoreCode {
  if (offered) return offered;
  throw new StreamError(
    "wasm",
    'json-sluice/slim has no wasm of its own. First call its init() with the bytes of "json-sluice/core.wasm", or import "json-sluice".',
  );
}

export const smallCore = fullCore;
export const columnCore = fullCore;
