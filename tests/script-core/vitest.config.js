// Runs tests of tests/node again, on the JavaScript core (`json-sluice/core.js`), where WebAssembly cannot be used.

import { join } from "node:path";
import { playwright } from "@vitest/browser-playwright";
import { defineConfig } from "vitest/config";
import { sourceAliases } from "../../scripts/aliases.mjs";
import { CHROMIUM_FLAGS, findProgram } from "../../scripts/programs.mjs";
import { root } from "../../scripts/run.mjs";
import { listData, readData } from "../support/data.js";

/** The test files that a browser can load, given the stand-ins. */
const PORTABLE = [
  "cases",
  "core/data",
  "chat/{agents,captures,cases,own-format,providers,structured,to-messages}",
  "log/{cases,filter,query,summary}",
];
const NODE_ONLY = [
  "partial",
  "core/values",
  "columns/{property,streams,values}",
  "chat/{backends,kept,programs,read-chat}",
  "log/{index,layout,sources}",
];

const testFiles = (names) => names.map((name) => `tests/node/${name}.test.js`);
const here = (name) => join(import.meta.dirname, name);

const inNode = {
  resolve: { alias: sourceAliases },
  test: {
    name: "Node.js without WebAssembly",
    root,
    include: testFiles([...PORTABLE, ...NODE_ONLY]),
    setupFiles: here("in-node.js"),
    testTimeout: 180_000,
  },
};

const standIns = [
  { find: /^node:(fs|util|zlib)$/, replacement: here("stand-ins/node.js") },
  { find: /^.*\/support\/data\.js$/, replacement: here("stand-ins/data.js") },
];

const dataFiles = listData(".");

const publicData = {
  name: "public-data",
  configureServer({ middlewares }) {
    middlewares.use("/public-data", (request, response, next) => {
      const name = new URL(request.url, "http://127.0.0.1").searchParams.get("name");
      if (dataFiles.includes(name)) response.end(Buffer.from(readData(name)).toString("base64"));
      else next();
    });
  },
};

const inChromium = {
  root,
  resolve: { alias: [...sourceAliases, ...standIns] },
  plugins: [publicData],
  define: { "process.env": {} },
  // Kept out of node_modules, and filled before the first test, since finding a package later would reload the page.
  cacheDir: join(root, "target/vite"),
  optimizeDeps: { force: true, entries: testFiles(PORTABLE), include: ["fflate"] },
  test: {
    include: testFiles(PORTABLE),
    setupFiles: here("in-chromium.js"),
    testTimeout: 180_000,
    provide: { dataFiles },
    browser: {
      enabled: true,
      headless: true,
      screenshotFailures: false,
      fileParallelism: false,
      api: { host: "127.0.0.1" },
      provider: playwright({ launchOptions: { executablePath: findProgram("chromium"), args: CHROMIUM_FLAGS } }),
      instances: [{ browser: "chromium", name: "Chromium without WebAssembly" }],
    },
  },
};

export default defineConfig({ test: { root, globalSetup: here("build.js"), projects: [inNode, inChromium] } });
