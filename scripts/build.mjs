// Builds dist from js/. The `exports` of package.json say who gets which folder.
//
// A folder is one build of the entries, with their common code in chunks, so that they share one wasm instance and one
// StreamError class. Imports are relative, so a page can load them as they are. The builds differ only in their module
// format and in what takes the place of the embedded cores of js/engine/code.

import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import { transformSync } from "esbuild";
import { build } from "rolldown";
import { mainChunks } from "./chunks.mjs";
import { generated } from "./core/compile.mjs";
import { buildScriptCore } from "./core/script.mjs";
import { writeDeclarations } from "./declarations.mjs";
import { writeEdgeEntries } from "./edge-entries.mjs";
import { minified } from "./minify.mjs";
import { notices } from "./notices.mjs";
import { patch } from "./patch.mjs";
import { plainMembers } from "./private-members.mjs";
import { root } from "./run.mjs";

const js = join(root, "js");
const dist = join(root, "dist");

const ENTRIES = { index: "index.ts", chat: "chat/index.ts", rpc: "rpc/index.ts", log: "log/index.ts" };
const WITH_WORKER = { ...ENTRIES, worker: "worker/index.ts" };
const WITH_VIEWER = { ...WITH_WORKER, viewer: "viewer/index.ts" };
/**
 * The scripts that run in a worker, each by its name at the top of dist. Where a bundler leaves a worker's URL as it is,
 * plain "worker.js" could be a script of the application's.
 */
const WORKERS = { "json-sluice-worker": "log/worker.ts", "json-sluice-parse-worker": "worker/script.ts" };

/**
 * @typedef {object} Variant
 * @property {string} folder
 * @property {"embedded" | "slim" | "script"} code What supplies the core: see js/engine/code.
 * @property {"esm" | "cjs"} [format]
 * @property {Record<string, string>} [entries]
 */

/** @type {Variant[]} */
const VARIANTS = [
  { folder: ".", code: "embedded", entries: WITH_VIEWER },
  { folder: "slim", code: "slim", entries: { ...WITH_WORKER, code: "engine/code/slim.ts" } },
  { folder: "react-native", code: "script", entries: WITH_WORKER },
  { folder: "cjs", code: "embedded", format: "cjs", entries: WITH_VIEWER },
  { folder: "cjs/slim", code: "slim", format: "cjs" },
  // The log entry of every folder starts this one worker, and sends it the compiled wasm.
  { folder: ".", code: "slim", entries: { "json-sluice-worker": WORKERS["json-sluice-worker"] } },
  // This one carries its own core, so that the page need not.
  { folder: ".", code: "embedded", entries: { "json-sluice-parse-worker": WORKERS["json-sluice-parse-worker"] } },
];

/**
 * The path from a variant's folder to a file at the top of dist.
 * @param {Variant} variant
 * @param {string} file
 */
const pathTo = ({ folder }, file) => (folder === "." ? `./${file}` : posix.relative(folder, file));

/**
 * @param {Variant} variant
 * @returns {import("rolldown").Plugin}
 */
const coreCode = (variant) => ({
  name: "core-code",
  resolveId(id) {
    if (variant.code !== "embedded" && /\/embedded-\w+\.js$/.test(id))
      return join(js, "engine/code", `${variant.code}.ts`);
    return id === "json-sluice/core.js" ? { id: pathTo(variant, "core.js"), external: true } : undefined;
  },
});

/**
 * The source names a worker's script by its own path, as `new URL("./worker.js", import.meta.url)`. This names the
 * built script instead. Any other use of `import.meta.url` fails the build, since it would not hold in dist.
 * @param {Variant} variant
 * @returns {import("rolldown").Plugin}
 */
const workerAddresses = (variant) => ({
  name: "worker-addresses",
  transform: {
    filter: { id: /\.tsx?$/, code: "import.meta.url" },
    handler(code, id) {
      const [address = "", path = ""] = /new URL\("([^"]+)\.js", import\.meta\.url\)/.exec(code) ?? [];
      const source = relative(js, join(dirname(id), `${path}.ts`));
      const name = Object.entries(WORKERS).find(([, script]) => script === source)?.[0];
      if (!name || code.split("import.meta.url").length > 2) {
        throw new Error(`${id} may use import.meta.url only once, for the address of one of WORKERS.`);
      }
      // Metro refuses `import.meta`, and the JavaScript core starts no worker.
      const base = variant.code === "script" ? "undefined" : "import.meta.url";
      return code.replace(address, `new URL("${pathTo(variant, `${name}.js`)}", ${base})`);
    },
  },
});

/** @type {import("rolldown").Plugin} */
const cssAsText = {
  name: "css-as-text",
  resolveId: (id, importer = "") => (id.endsWith(".css?raw") ? join(importer, "..", id) : undefined),
  load(id) {
    if (!id.endsWith(".css?raw")) return undefined;
    const { code } = transformSync(readFileSync(id.replace("?raw", ""), "utf8"), { loader: "css", minify: true });
    return { code: `export default ${JSON.stringify(code)};`, moduleType: "js" };
  },
};

/**
 * fflate tries a TextDecoder as it is imported, for functions that the log does not use. Importing must touch nothing.
 * @type {import("rolldown").Plugin}
 */
const withoutFflateProbe = {
  name: "without-fflate-probe",
  transform: {
    filter: { id: /\/fflate\// },
    handler: (code) => patch(code, "td.decode(et, { stream: true });", "", "fflate"),
  },
};

/** @param {Variant} variant */
function bundle(variant) {
  const { folder, format = "esm", entries = ENTRIES } = variant;
  return build({
    cwd: root,
    input: Object.fromEntries(Object.entries(entries).map(([name, path]) => [name, join(js, path)])),
    // "node" gives CommonJS a stand-in for import.meta.url.
    platform: format === "cjs" ? "node" : "neutral",
    resolve: { mainFields: ["module", "main"] },
    transform: { target: "es2022" },
    plugins: [
      coreCode(variant),
      workerAddresses(variant),
      cssAsText,
      withoutFflateProbe,
      plainMembers,
      folder === "." && minified,
    ],
    makeAbsoluteExternalsRelative: false,
    onLog: (level, log, handle) => handle(level === "warn" ? "error" : level, log),
    output: {
      dir: join(dist, folder),
      format,
      chunkFileNames: "shared-[name].js",
      codeSplitting: { groups: [mainChunks()] },
      minifyInternalExports: false,
      // Editors read the documentation from the types.
      comments: { jsdoc: false },
    },
  });
}

/**
 * The command, with its libraries built in, and the script of the page that it serves.
 * @param {"main" | "page"} name
 */
function bundleCommand(name) {
  return build({
    cwd: root,
    input: join(js, "cli", `${name}.ts`),
    platform: name === "main" ? "node" : "browser",
    transform: { target: "es2022" },
    external: ["json-sluice/viewer"],
    output: { file: join(dist, "cli", `${name}.js`), paths: { "json-sluice/viewer": "../viewer.js" } },
  });
}

buildScriptCore();
rmSync(dist, { recursive: true, force: true });
const chunks = [];
for (const variant of VARIANTS) chunks.push(...(await bundle(variant)).output);
chunks.push(...(await bundleCommand("main")).output, ...(await bundleCommand("page")).output);
chmodSync(join(dist, "cli/main.js"), 0o755);
const moduleIds = chunks.flatMap((chunk) => (chunk.type === "chunk" ? chunk.moduleIds : []));
writeFileSync(join(dist, "THIRD-PARTY.txt"), notices(moduleIds));
writeEdgeEntries(dist, Object.keys(WITH_WORKER));
cpSync(join(generated, "full.wasm"), join(dist, "core.wasm"));
cpSync(join(generated, "core.js"), join(dist, "core.js"));
const { code: commonCore } = transformSync(readFileSync(join(dist, "core.js"), "utf8"), {
  format: "cjs",
  minify: true,
});
writeFileSync(join(dist, "cjs/core.js"), commonCore);

writeDeclarations(WITH_VIEWER);
writeFileSync(
  join(dist, "cjs/package.json"),
  `${JSON.stringify({ type: "commonjs", sideEffects: ["./viewer.js"] })}\n`,
);
