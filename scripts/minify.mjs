// A build plugin for the files that a page without a bundler downloads as they are.

import { parseAst } from "rolldown/parseAst";

/** @type {import("rolldown").Plugin} */
export const minified = {
  name: "minified",
  // Classes keep their names, for stack traces and profiles.
  outputOptions: (options) => ({ ...options, minify: { mangle: { keepNames: { class: true, function: false } } } }),
  // Node.js prints the whole line on which an uncaught error was made, so each statement gets a line of its own.
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle)) {
      if (chunk.type !== "chunk") continue;
      const ends = parseAst(chunk.code).body.map(({ end }) => end);
      chunk.code = ends.map((end, index) => `${chunk.code.slice(ends[index - 1] ?? 0, end)}\n`).join("");
    }
  },
};
