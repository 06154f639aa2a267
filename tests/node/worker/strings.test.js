// What a value that is kept holds on to, in both entries.

import { expect, test } from "vitest";
import { runInNewProcess } from "../core/support/process.js";

test.each(["json-sluice", "json-sluice/worker"])("%s: with copyStrings, kept values pin no page", async (entry) => {
  const source = `
    import { parse } from "${entry}";
    const event = (n) => {
      const record = { ascii: "an ASCII string, number " + n, wide: "수문 is the word for it " + n, level: "info" };
      record["a key that is data, number " + n + "-".repeat(n % 2 ? 0 : 130)] = "x".repeat(1000) + "é".repeat(n % 3);
      return "event: an event with a name " + n + "\\nid: an id of some length " + n + "\\ndata: " + JSON.stringify(record) + "\\n\\n";
    };
    const bytes = Buffer.from(Array.from({ length: 10_000 }, (_, n) => event(n)).join(""));
    async function weigh() {
      for (let round = 0; round < 3; round++) await new Promise((resolve) => setTimeout(resolve, 5, gc()));
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    }
    let kept = [];
    async function read(copyStrings) {
      let count = 0;
      for await (const item of parse(bytes, { meta: true, copyStrings })) if (count++ % 25 === 0) kept.push(item);
    }
    const outcomes = [];
    for (const copyStrings of [false, true]) {
      await read(copyStrings);
      const text = JSON.stringify(kept);
      const withValues = await weigh();
      kept = [];
      outcomes.push({ held: withValues - (await weigh()), text });
    }
    console.log(JSON.stringify([outcomes[0].held, outcomes[1].held, outcomes[0].text === outcomes[1].text]));`;
  const [shared, copied, areEqual] = JSON.parse(await runInNewProcess(source));
  expect(areEqual).toBe(true);
  // 400 values, each with at most 2.5 kB of text. A page is 16 kB.
  expect(shared).toBeGreaterThan(400 * 10_000);
  expect(copied).toBeLessThan(400 * 3500);
});
