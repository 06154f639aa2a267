// The code of the engine that fills columns: the small core, and what they need.

import { packed } from "../../generated/columns-packed.js";
import type { CoreCode } from "../wasm/load.js";
import { unpack } from "./unpack.js";

export const columnCore = (): CoreCode => unpack(packed);
