// Bundles the benchmark's modules against a built package, which is what users get.

import { basename, join } from "node:path";
import { transformAsync } from "@babel/core";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { root } from "../scripts/run.mjs";
import type { Lowering } from "./reports/builds.js";

/** Where an import of the package leads, given the name of its entry's file in dist. */
type Locate = (file: string) => { path: string; external?: boolean };

const builtPackage = (locate: Locate): Plugin => ({
  name: "built-package",
  setup({ onResolve }) {
    onResolve({ filter: /^json-sluice\b/ }, ({ path }) => ({
      ...locate(`${path.split("/")[1] ?? "index"}.js`),
      sideEffects: false,
    }));
  },
});

async function bundle(entry: string, locate: Locate, options?: BuildOptions): Promise<string> {
  const { outputFiles } = await build({
    ...options,
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    write: false,
    plugins: [builtPackage(locate)],
  });
  return outputFiles.map(({ text }) => text).join("");
}

/**
 * An application whose default export is one export of a module of bench/, with only what that needs of the package.
 * Gives the code of each file by its name. The first is the entry, and the others are loaded on demand.
 */
export async function bundleExport(
  module: string,
  name: string,
  dist: string,
  minify: boolean,
): Promise<[file: string, code: string][]> {
  const { outputFiles } = await build({
    stdin: { contents: `export { ${name} as default } from "./${module}";`, resolveDir: join(root, "bench") },
    bundle: true,
    splitting: true,
    format: "esm",
    minify,
    outdir: dist,
    entryNames: `${name}-[hash]`,
    write: false,
    plugins: [builtPackage((file) => ({ path: join(dist, file) }))],
  });
  return outputFiles.map(({ path, text }) => [basename(path), text]);
}

/** A module of bench/ that imports the package from `distUrl` when it runs, so that the log's worker is found. */
export function bundleBeside(module: string, distUrl: string): Promise<string> {
  return bundle(join(root, "bench", module), (file) => ({ path: `${distUrl}/${file}`, external: true }));
}

/** A module of bench/ with the package inside it, minified as an application would be. */
export function bundleWith(module: string, dist: string): Promise<string> {
  return bundle(join(root, "bench", module), (file) => ({ path: join(dist, file) }), { minify: true });
}

/** The package's main entry, as an application's build tools leave it. */
export async function lower(dist: string, lowering?: Lowering): Promise<string> {
  const target = lowering?.tool === "esbuild" ? lowering.target : "esnext";
  const code = await bundle(join(dist, "index.js"), (file) => ({ path: join(dist, file) }), { target });
  if (lowering?.tool !== "Babel") return code;
  const presets = [["@babel/preset-env", { targets: lowering.target, modules: false }]];
  return (await transformAsync(code, { cwd: root, babelrc: false, configFile: false, compact: true, presets })).code;
}
