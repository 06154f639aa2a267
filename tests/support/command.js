// Runs the `json-sluice` command: by default the one in dist, which `npm run build` writes.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const BUILT = [process.execPath, fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url))];

/**
 * `address` is the first line of its output, or `undefined` if it ends without one. `ended` resolves with its exit status
 * and what it wrote to standard error. Other options are those of `spawn`.
 */
export async function startCommand(args, { command: [program, ...before] = BUILT, input, ...options } = {}) {
  const child = spawn(program, [...before, ...args], options);
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]).then(([[status], said]) => ({ status, said }));
  if (input !== undefined) child.stdin.end(input);
  const { value: address } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  const stop = (signal) => {
    child.kill(signal);
    return ended;
  };
  return { child, address, ended, stop };
}
