// Which file of dist a module goes in.
//
// Left alone, the bundler makes a file for each set of entries that share a module. A page without a bundler would then
// fetch the main entry as over a dozen small files, which gzip badly. So its modules go in three files, cut so that the
// worker's entry brings no core and the log's brings only its own.
//
// `parseColumns` has a fourth. webpack follows an `import()` even in a function that is never used, unless it can leave
// out that function's whole file.

import { join } from "node:path";
import { root } from "./run.mjs";

/** @typedef {import("rolldown").ChunkingContext} Context */

/**
 * The modules that an entry loads before it runs.
 * @param {string} entry Its path under js/.
 * @param {Context} context
 */
function staticImports(entry, context) {
  const modules = new Set(context.getModuleInfo(join(root, "js", entry))?.importedIds);
  for (const id of modules) for (const imported of context.getModuleInfo(id)?.importedIds ?? []) modules.add(imported);
  return modules;
}

/** @returns {import("rolldown").CodeSplittingGroup} */
export function mainChunks() {
  /** @type {Set<string>[] | undefined} */
  let imports;
  return {
    debugName: "main",
    name(id, context) {
      imports ??= ["index.ts", "worker/index.ts", "log/index.ts"].map((entry) => staticImports(entry, context));
      const [isInMain, isInWorker, isInLog] = imports.map((modules) => modules.has(id));
      if (!isInMain) return null;
      if (id === join(root, "js/columns/parse-columns.ts")) return "parse-columns";
      if (isInWorker) return "base";
      return isInLog ? "engine" : "main";
    },
  };
}
