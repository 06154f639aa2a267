import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CORE_PASSED, EXERCISED, LOG, OFF_THREAD, ON_THREAD } from "./expected.js";
import { serve } from "./server.js";
import { app, esbuild, runTool, startTool } from "./tools.js";

const EVERY_ENTRY = { page: EXERCISED, slim: EXERCISED, log: LOG, offThread: ON_THREAD };

const outcomeOf = async (tool, args) => JSON.parse(await runTool(tool, [...args, (await serve()).url]));

test.each([
  ["node", [], ON_THREAD],
  ["bun", ["--no-install"], OFF_THREAD],
  ["deno", ["run", "--cached-only", "--no-lock", "--allow-net=127.0.0.1", "--allow-read=."], OFF_THREAD],
])("%s runs every entry and the core tests", async (tool, args, offThread) => {
  expect(await outcomeOf(tool, [...args, "cli.js"])).toMatchObject({ ...EVERY_ENTRY, offThread, core: CORE_PASSED });
});

test("require gets the same copy as import where Node.js can require an ES module", async () => {
  const outcome = await outcomeOf("node", ["--experimental-require-module", "cli.cjs"]);
  expect(outcome).toMatchObject({ ...EVERY_ENTRY, isOneCopy: true });
});

test("require gets CommonJS where it cannot", async () => {
  const outcome = await outcomeOf("node", ["--no-experimental-require-module", "cli.cjs"]);
  expect(outcome).toMatchObject({ ...EVERY_ENTRY, isOneCopy: false });
});

test("Jest requires it, in its node and jsdom environments", async () => {
  const args = ["--config", '{"roots":["jest"],"cacheDirectory":"out/jest"}', "--runInBand", "--json"];
  const results = JSON.parse(await runTool("jest", args, { SERVER: (await serve()).url }));
  expect(results).toMatchObject({ success: true, numPassedTestSuites: 2 });
});

// Before 2024-11-11, workerd refuses the `cache` option of fetch.
test.each(["2023-05-18", "2025-01-01"])("workerd, which refuses to compile bytes, passes as of %s", async (date) => {
  const config = readFileSync(join(app, "workerd.capnp"), "utf8");
  writeFileSync(join(app, "dated.capnp"), config.replace("COMPATIBILITY_DATE", date));
  // As Wrangler bundles: with these conditions, and each .wasm file as a module of its own.
  const likeWrangler = ["--conditions=workerd,worker,browser", "--loader:.wasm=copy", "--asset-names=[name]"];
  await esbuild("workerd.js", "--outdir=out/workerd", ...likeWrangler);
  const server = await serve();
  const url = await startTool("workerd", (port) => [
    "serve",
    "dated.capnp",
    `--socket-addr=http=127.0.0.1:${port}`,
    `--external-addr=streams=${new URL(server.url).host}`,
  ]);
  const response = await fetch(`${url}/?server=${server.url}`);
  expect(await response.json()).toEqual({ page: EXERCISED, core: CORE_PASSED, offThread: ON_THREAD });
});
