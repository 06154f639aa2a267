import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CORE_PASSED, EXERCISED, LOG, LOG_IN_WORKERS, OFF_THREAD, ON_THREAD } from "./expected.js";
import { serve } from "./server.js";
import { addPage, app, esbuild, runTool, startTool } from "./tools.js";

const MAIN = { page: EXERCISED, worker: EXERCISED, log: LOG_IN_WORKERS, offThread: OFF_THREAD };
const SLIM = { page: EXERCISED, log: LOG_IN_WORKERS };

const visit = async (address) => (await serve()).visit(address);
const viteBuild = (input, folder) => runTool("node", ["vite.js", input, folder]);
const webpack = (entry, folder) => runTool("node", ["webpack.js", entry, folder]);

describe.each([
  { name: "json-sluice", page: "index.html", script: "./main.js", expected: MAIN },
  { name: "slim", page: "slim.html", script: "./main-slim.js", expected: SLIM },
])("$name in a page and its workers", ({ name, page, script, expected }) => {
  test("Vite's dev server", async () => {
    const url = await startTool("vite", (port) => ["--host", "127.0.0.1", "--port", port, "--strictPort"]);
    expect(await visit(`${url}/${page}`)).toEqual(expected);
  });

  test("Vite's build", async () => {
    await viteBuild(page, `out/vite-${name}`);
    expect(await visit(`/out/vite-${name}/${page}`)).toEqual(expected);
  });

  test("webpack", async () => {
    await webpack(script, `out/webpack-${name}`);
    expect(await visit(addPage(`out/webpack-${name}`))).toEqual(expected);
  });
});

describe("esbuild, which does not follow a worker's URL", () => {
  test("does the work on the page", async () => {
    await esbuild("main.js", "own-worker.js", "--outdir=out/esbuild");
    expect(await visit(addPage("out/esbuild"))).toEqual({
      ...MAIN,
      log: { ...LOG, workersAnswered: false },
      offThread: ON_THREAD,
    });
  });

  test("uses workers when their scripts are entries too", async () => {
    const scripts = ["worker", "parse-worker"].map((name) => `node_modules/json-sluice/dist/json-sluice-${name}.js`);
    await esbuild("main.js", "own-worker.js", ...scripts, "--entry-names=[name]", "--outdir=out/workers");
    expect(await visit(addPage("out/workers"))).toEqual(MAIN);
  });
});

describe("lowered for older browsers", () => {
  const PASSED = { page: EXERCISED, core: CORE_PASSED };

  test("by esbuild, to ES2020, which leaves no private member to become a slow WeakMap", async () => {
    await esbuild("engine.js", "--target=es2020", "--outfile=out/es2020/main.js");
    expect(await visit(addPage("out/es2020"))).toEqual(PASSED);
    expect(readFileSync(join(app, "out/es2020/main.js"), "utf8").includes("Cannot add the same private")).toBe(false);
  });

  test("by Babel's preset-env, to ES5", async () => {
    await esbuild("engine.js", "--outfile=out/babel/main.js");
    await runTool("node", ["babel.js", "out/babel/main.js"]);
    expect(await visit(addPage("out/babel"))).toEqual(PASSED);
  });
});

test.each([
  ["--turbopack", ["node", "edge"]],
  ["--webpack", ["node"]],
])("Next.js %s: a client component, and route handlers on %j", async (flag, runtimes) => {
  await runTool("next", ["build", flag]);
  const url = await startTool("next", (port) => ["start", "--hostname", "127.0.0.1", "--port", port]);
  const server = await serve();
  expect(await server.visit(url)).toEqual({ page: EXERCISED, log: LOG_IN_WORKERS, offThread: OFF_THREAD });
  for (const runtime of runtimes) {
    const response = await fetch(`${url}/api/${runtime}?server=${server.url}`);
    expect(await response.json(), runtime).toEqual({ page: EXERCISED, offThread: ON_THREAD });
  }
});

test.each([
  ["Vite", viteBuild],
  ["webpack", webpack],
])("%s leaves out the wasm when only writing is used", async (name, build) => {
  const source = 'import { JsonStringifyStream as J, StreamError as S } from "json-sluice"; console.log(J, S);';
  writeFileSync(join(app, "writer.js"), source);
  const folder = join(app, "out", `writer-${name}`);
  await build("./writer.js", folder);
  const scripts = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".js"));
  const code = scripts.map((file) => readFileSync(join(folder, file), "utf8")).join("");
  expect(code).toContain("StreamError");
  expect(code.length).toBeLessThan(10_000);
});
