// Takes the package as an application would: through a bundler, or file by file.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./run.mjs";

/** @type {import("esbuild").Plugin} */
const withoutLazyImports = {
  name: "without-lazy-imports",
  setup: ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined)),
};

/**
 * The minified bundle of a module that imports the package by name, and so gets dist through `exports`.
 * @param {string} contents
 * @param {{ isSplit?: boolean }} [options] With `isSplit`, what it loads later through `import()` is left out.
 */
export async function bundleFromDist(contents, { isSplit = false } = {}) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root },
    // The checkout's tsconfig.json would lead the name to the source.
    tsconfigRaw: {},
    bundle: true,
    minify: true,
    plugins: isSplit ? [withoutLazyImports] : [],
    format: "esm",
    write: false,
  });
  return outputFiles.map(({ text }) => text).join("");
}

/**
 * The text of each file that a browser downloads before it can run `file`: that file, and its static imports.
 * @param {string} file
 */
export async function servedFiles(file) {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [file],
    bundle: true,
    format: "esm",
    metafile: true,
    write: false,
  });
  const paths = new Set([file]);
  for (const path of paths) {
    for (const { path: imported, kind } of metafile.inputs[path]?.imports ?? []) {
      if (kind === "import-statement") paths.add(imported);
    }
  }
  return [...paths].map((path) => readFileSync(join(root, path), "utf8"));
}
