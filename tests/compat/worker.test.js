import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CORE_PASSED, OFF_THREAD, ON_THREAD } from "./expected.js";
import { serve } from "./server.js";
import { addPage, app, esbuild } from "./tools.js";

beforeAll(async () => {
  const script = "node_modules/json-sluice/dist/json-sluice-parse-worker.js";
  await esbuild("main=worker-suite.js", `json-sluice-parse-worker=${script}`, "--splitting", "--outdir=out/worker");
  mkdirSync(join(app, "out/worker-tag"), { recursive: true });
  writeFileSync(join(app, "out/worker-tag/main.js"), 'import "../../worker-tag.js";');
});

describe.each(["chromium", "firefox", "webkit"])("json-sluice/worker in %s", (engine) => {
  const visit = async (folder, policy) => (await serve(app, policy)).visit(addPage(folder), engine);

  test("passes its tests under a strict policy", async () => {
    expect(await visit("out/worker")).toEqual(CORE_PASSED);
  });

  test("finds its script with no bundler, and the page loads no core", async () => {
    expect(await visit("out/worker-tag")).toEqual({ ...OFF_THREAD, loadedFallback: false });
  });

  test("works on the page under a policy that blocks workers", async () => {
    const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'none'";
    expect(await visit("out/worker-tag", policy)).toEqual({ ...ON_THREAD, loadedFallback: true });
  });
});
