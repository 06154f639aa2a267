import { packed } from "../../generated/full-packed.js";
import type { CoreCode } from "../wasm/load.js";
import { unpack } from "./unpack.js";

/** The small core, and what logs need. */
export const fullCore = (): CoreCode => unpack(packed);
