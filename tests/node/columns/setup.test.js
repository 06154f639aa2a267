// A setup of the wrong length is a bug in the host. The core must refuse it, and not go on with other options.

import { describe, expect, test } from "vitest";
import { smallCore } from "../../../js/engine/code/embedded-small.ts";
import { prepare, writeGrammar, writeRecordsPlan } from "../../../js/engine/setup.ts";
import { load } from "../../../js/engine/wasm/load.ts";

const grammar = { bigInts: "number", lenient: false, maxRecordBytes: 1000, maxDepth: 10 };
const { compiled } = load(smallCore());

describe.each([
  { kind: "records", isPartial: false, setup: writeRecordsPlan({ ...grammar, format: "ndjson" }) },
  { kind: "a partial value", isPartial: true, setup: writeGrammar(grammar) },
])("the setup of $kind", ({ isPartial, setup }) => {
  const numbers = setup.flat(Infinity);

  function open(written) {
    const { core } = load(compiled);
    prepare(core, written);
    return core.call((exports) => exports.open(Number(isPartial)));
  }

  test("opens a stream when it is whole", () => {
    expect(open(numbers)).toBe(0);
  });

  test("is refused when it is cut short anywhere", () => {
    for (let length = 0; length < numbers.length; length++) {
      expect(() => open(numbers.slice(0, length))).toThrow(expect.objectContaining({ code: "wasm" }));
    }
  });

  test("is refused when it goes on", () => {
    expect(() => open([numbers, 0])).toThrow(expect.objectContaining({ code: "wasm" }));
  });
});
