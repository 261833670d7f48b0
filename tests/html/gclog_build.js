// The build under test: the folder that GCLOG_BUILD names, or else that of tools/test.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const SOURCE = fileURLToPath(new URL("../..", import.meta.url));
const BUILD = resolve(SOURCE, process.env.GCLOG_BUILD ?? "build-test");

/**
 * Runs a line of shell with the build's programs on PATH, and gives what it prints.
 * @param {string} line
 * @param {string} [cwd]
 */
export function shell(line, cwd = SOURCE) {
  const env = { ...process.env, PATH: `${BUILD}:${BUILD}/tests:${process.env.PATH}` };
  return execFileSync("sh", ["-ec", line], { cwd, env, encoding: "utf8", maxBuffer: 1 << 28 });
}
