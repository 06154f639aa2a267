// The engine of every entry but the log's. It has a file of its own, so that a bundle without it leaves out its wasm.

import { Layout } from "../generated/shared.js";
import { smallCore } from "./code/embedded-small.js";
import { Engine } from "./engine.js";

export const standardEngine = /* @__PURE__ */ new Engine(smallCore);

/** For tests: the size of the core's memory, and how many streams hold a part of it. */
export function inspectCore(): { memoryBytes: number; openStreams: number } {
  return standardEngine.use((core) => {
    core.call((exports) => exports.layout());
    return { memoryBytes: core.bytes.length, openStreams: core.read(Layout.OpenStreams) };
  });
}
