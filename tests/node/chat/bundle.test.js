import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";

/** The source files that have code in a bundle of one import. */
async function filesOf(name) {
  const root = fileURLToPath(new URL("../../../", import.meta.url));
  const stdin = { contents: `export { ${name} } from "./js/chat/index.ts";`, resolveDir: root };
  const { metafile } = await build({
    stdin,
    absWorkingDir: root,
    bundle: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  return Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0);
}

test.each([
  ["toMessages", "js/chat/messages/"],
  ["toResponse", "js/chat/response/"],
  ["langGraph", "js/chat/formats/"],
  ["bedrock", "js/chat/formats/"],
])("%s is only in a bundle that uses it", async (name, folder) => {
  const inFolder = (file) => file.startsWith(folder);
  expect((await filesOf(name)).some(inFolder)).toBe(true);
  expect((await filesOf("readChat")).filter(inFolder)).toEqual([]);
});

test("toMessages brings no wasm", async () => {
  expect((await filesOf("toMessages")).filter((file) => file.includes("packed"))).toEqual([]);
});
