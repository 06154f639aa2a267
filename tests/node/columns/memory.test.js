// Without `accumulate`, memory follows a batch and not the stream. Each test has a process of its own.

import { expect, test } from "vitest";
import { runInNewProcess } from "../core/support/process.js";

const MIB = 2 ** 20;

/** Reads `count` records, each made by `record` from its index, and says what came of it. */
async function read(count, record, columns) {
  const printed = await runInNewProcess(`
    import { parseColumns } from "json-sluice";
    import { columnEngine } from "../js/engine/columns.ts";
    function* chunks() {
      for (let start = 0; start < ${count}; start += 1000) {
        yield Array.from({ length: Math.min(1000, ${count} - start) }, (_, n) => (${record})(start + n)).join("");
      }
    }
    const result = { rows: 0, longest: 0, coreBytes: 0, skipped: 0 };
    try {
      for await (const table of parseColumns(chunks(), { columns: ${JSON.stringify(columns)}, onError: () => result.skipped++ })) {
        const { codes, values } = table.columns.c;
        result.rows += table.length;
        result.longest = Math.max(result.longest, table.length);
        result.lastValue = values[codes.at(-1)].slice(0, 20);
        result.coreBytes = Math.max(result.coreBytes, columnEngine.use((core) => core.bytes.length));
      }
    } catch ({ code, line, message }) {
      result.error = { code, line, message };
    }
    console.log(JSON.stringify(result));`);
  return JSON.parse(printed);
}

test("a million rows leave the wasm memory small", async () => {
  const record = (n) => `{"n":${n % 9 ? n : null},"s":"text number ${n}","c":"c${n % 100}"}\n`;
  const result = await read(1_000_000, record, { n: "float64", s: "string", c: "category" });
  expect(result).toMatchObject({ rows: 1_000_000, longest: 1000, lastValue: "c99" });
  expect(result.coreBytes).toBeLessThan(4 * MIB);
});

test("a category takes 2 ** 20 values, and the next ends the stream", async () => {
  const result = await read(2 ** 20 + 5000, (n) => `{"c":"v${n}"}\n`, { c: "category" });
  expect(result).toMatchObject({ rows: 2 ** 20, lastValue: `v${2 ** 20 - 1}`, skipped: 0 });
  expect(result.error).toMatchObject({
    code: "limit",
    line: 2 ** 20 + 1,
    message: expect.stringContaining('"string"'),
  });
  expect(result.coreBytes).toBeLessThan(100 * MIB);
});

test("a category takes 64 MiB of text, and the next ends the stream", async () => {
  const result = await read(9000, (n) => `{"c":"${String(n).padEnd(2 ** 13)}"}\n`, { c: "category" });
  expect(result).toMatchObject({ rows: 2 ** 13, error: { code: "limit", line: 2 ** 13 + 1 } });
});
