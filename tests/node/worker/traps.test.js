// A trap's message, which must not blame memory for a bug.

import { expect, test } from "vitest";
import { runInNewProcess } from "../core/support/process.js";

function messagesOf(trap) {
  const source = `
    import { Parser } from "json-sluice";
    import { standardEngine } from "../js/engine/standard.ts";
    const bystander = new Parser(() => {});
    bystander.push("[");
    const messageOf = (action) => { try { action(); } catch (error) { return error.code + ": " + error.message; } };
    console.log(JSON.stringify([messageOf(() => ${trap}), messageOf(() => bystander.push("]"))]));`;
  return runInNewProcess(source, ["--wasm-max-mem-pages=48"]).then(JSON.parse);
}

test.each([
  ["a lack of memory", `new Parser(() => {}).push('"' + "x".repeat(4e6))`, /^wasm: WebAssembly ran out of memory/],
  ["a panic", "standardEngine.use((core) => core.call((exports) => exports.run(99, 1)))", /^wasm: .*unreachable.*bug/],
])("%s is named to every stream that it ends", async (_, trap, message) => {
  expect(await messagesOf(trap)).toEqual([expect.stringMatching(message), expect.stringMatching(message)]);
});
