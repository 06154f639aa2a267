// The case files as a list of tests, and a runner that needs no framework. The set-up copies support/ from tests/,
// and writes the texts of the case files into cases.json.

import { READERS, readCases, runParseCase, runPartialCase } from "./support/cases.js";

/** Pairs of a name and a test, from the texts of these files of tests/cases. */
export function caseTests({ parse, paths, required, partial, prose }) {
  const tests = [];
  for (const item of [parse, paths, required].flatMap(readCases)) {
    for (const [name, read] of Object.entries(READERS)) tests.push([name, () => runParseCase(item, read)]);
  }
  for (const item of [partial, prose].flatMap(readCases)) tests.push(["PartialParser", () => runPartialCase(item)]);
  return tests;
}

export async function runTests(tests) {
  const failures = [];
  for (const [name, test] of tests) {
    try {
      await test();
    } catch (error) {
      failures.push(`${name}: ${error}`);
    }
  }
  return { ran: tests.length, failures };
}
