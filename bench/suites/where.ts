import { parse } from "json-sluice";
import { chooseTest, type Operator, passes, recordsOf } from "./choose.js";
import { bareScan, cut, MEGABYTE, repeat, streamOf } from "./input.js";
import { FAST_LOOPS } from "./loops.js";
import { BARE_SCAN, type Contender, race, type Suite } from "./measure.js";

function filtering(id: string, title: string, operator: Operator): Suite {
  return {
    id,
    title,
    comparisons: [
      { label: "where / best loop", ours: "where", rivals: Object.keys(FAST_LOOPS) },
      { label: "where / bare scan", ours: "where", rivals: [BARE_SCAN] },
    ],
    async *run(settings) {
      for (const sample of settings.samples) {
        const chosen = chooseTest(recordsOf(sample), operator);
        // A filter that can match nothing, as in a file of arrays, would flatter the mean.
        if (!chosen) continue;
        const { test, share } = chosen;
        const bytes = repeat(sample.bytes, settings.megabytes * MEGABYTE);
        const chunks = cut(bytes);
        const contenders = bareScan(settings, chunks);
        for (const [name, loop] of Object.entries(FAST_LOOPS)) {
          contenders[name] = (consume) =>
            loop(streamOf(chunks), (value) => passes(value, operator, test) && consume(value));
        }
        const ours: Contender = async (consume) => {
          const options = { where: { [test.field.join(".")]: { [operator]: test.operand } }, batch: true } as const;
          for await (const values of parse(streamOf(chunks), options)) for (const value of values) consume(value);
        };
        const name = `${sample.name} (${(100 * share).toFixed(1)}% kept)`;
        yield await race(name, bytes.length, { ...contenders, where: ours }, settings.rounds);
      }
    },
  };
}

export const where = filtering("where", "A filter that keeps about 1% of records", "$gte");
export const equality = filtering("equality", "A filter by one string's equality", "$eq");
