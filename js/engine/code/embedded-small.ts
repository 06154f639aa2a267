// The code of the standard engine. Each embedded core has a module of its own, so that a page without a bundler
// downloads only the one that it uses. The package's other builds put slim.ts or script.ts in the place of them all.

import { packed } from "../../generated/small-packed.js";
import type { CoreCode } from "../wasm/load.js";
import { unpack } from "./unpack.js";

export const smallCore = (): CoreCode => unpack(packed);
