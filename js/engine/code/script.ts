// Takes the place of the embedded cores in React Native, whose engine has no WebAssembly.

import { instantiate } from "json-sluice/core.js";
import type { CoreCode } from "../wasm/load.js";

export const fullCore = (): CoreCode => ({ instantiate });
export const smallCore = fullCore;
export const columnCore = fullCore;
