// What must hold for dist, which `npm run build` writes. tests/compat tries it in bundlers and runtimes.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { bundleFromDist } from "../../scripts/consumer.mjs";
import { root } from "../../scripts/run.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");
const { exports } = JSON.parse(read("package.json"));
const ENTRIES = ["", "/chat", "/rpc", "/log"].flatMap((entry) => [`json-sluice${entry}`, `json-sluice/slim${entry}`]);

/** What a module prints in a new process, where the package's name leads to dist. */
const inNode = (source) =>
  execFileSync(process.execPath, ["--input-type=module", "--eval", source], { cwd: root, encoding: "utf8" }).trim();

test("every file that exports names is built", () => {
  const targets = (node) => (typeof node === "string" ? [node] : Object.values(node).flatMap(targets));
  expect(targets(exports).filter((path) => !existsSync(join(root, path)))).toEqual([]);
});

test("importing touches no browser global and no WebAssembly", () => {
  const source = `
    const names = ["window", "self", "document", "navigator", "location", "Worker", "WebAssembly", "fetch", "Blob",
      "Response", "TextDecoder", "TextEncoder", "ReadableStream", "WritableStream", "TransformStream"];
    const touched = [];
    for (const name of names) Object.defineProperty(globalThis, name, { get: () => void touched.push(name) });
    for (const entry of ${JSON.stringify([...ENTRIES, "json-sluice/worker"])}) await import(entry);
    console.log(JSON.stringify(touched));`;
  expect(inNode(source)).toBe("[]");
});

test("slim says to call init, and works once it is called", () => {
  const source = `
    import { readFileSync } from "node:fs";
    import { init, parse } from "json-sluice/slim";
    await parse("1").next().catch(({ code, message }) => console.log(code, message));
    init(readFileSync(new URL(import.meta.resolve("json-sluice/core.wasm"))));
    console.log((await parse("7").next()).value);`;
  expect(inNode(source)).toMatch(/^wasm .*init\(\).*\n7$/);
});

describe("the code", () => {
  // dist/slim is not minified, so an enum that was left in it would still have its name.
  const files = ["dist", "dist/slim"].flatMap((folder) =>
    readdirSync(join(root, folder)).map((name) => `${folder}/${name}`),
  );
  const code = files
    .filter((name) => name.endsWith(".js"))
    .map(read)
    .join("\n");

  test("has numbers in place of const enums, so that a switch on a tag is a jump table", () => {
    const sources = readdirSync(join(root, "js"), { recursive: true }).filter((name) => name.endsWith(".ts"));
    const enums = sources.flatMap((name) => read(`js/${name}`).match(/(?<=const enum )\w+/g) ?? []);
    expect(enums).toContain("Tag");
    expect(code.match(new RegExp(`\\b(${enums.join("|")})(\\$\\d+)?\\.[A-Z]\\w*`, "g"))).toBeNull();
  });

  test("has no private members, which a bundler for ES2020 would turn into WeakMaps", () => {
    expect(code).toContain("this._");
    expect(code).not.toContain("this.#");
  });
});

test.each([
  ["StreamError", "json-sluice", 2000],
  ["JsonStringifyStream", "json-sluice", 10_000],
  ["RpcError", "json-sluice/rpc", 1000],
])("importing only %s brings no wasm", async (name, entry, limit) => {
  expect((await bundleFromDist(`export { ${name} } from "${entry}"`)).length).toBeLessThan(limit);
});

test("no function of the JavaScript core is too large for V8 to optimise", () => {
  // Its limit is on bytecode. One of 24,000 characters was within it, and one of 48,000 was not.
  const functions = read("dist/core.js").split(/(?=function [\w$]+\()/);
  expect(functions.length).toBeGreaterThan(100);
  expect(Math.max(...functions.map(({ length }) => length))).toBeLessThan(24_000);
});
