// What every script needs: where things are, and a way to run a program.

import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Tools that take minutes to build are kept per user, so that every checkout shares them. */
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "json-sluice");

/**
 * Runs a program in the checkout, and exits if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function run(program, args, env = process.env) {
  const { status, error } = spawnSync(program, args, { cwd: root, env, stdio: "inherit" });
  if (status !== 0) fail(`${program} ${args.join(" ")} failed${error ? `: ${error.message}` : "."}`);
}

/**
 * What a program prints, or `undefined` if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function output(program, args, env = process.env) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, env, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * Runs the command of an installed npm package.
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function runInstalled(command, args, env) {
  run(join(root, "node_modules", ".bin", command), args, env);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}
