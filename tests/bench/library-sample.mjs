// What the samples that run in a Node process of their own have in common.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const PEERS = ["ai@7.1.5", "@ai-sdk/openai-compatible@3.0.103"];
const PEER_FOLDER = join(import.meta.dirname, "../../.cache/bench-peers");

/** A package that only the benchmarks need, installed on first use. */
export function importPeer(name) {
  if (!existsSync(join(PEER_FOLDER, "node_modules", name)))
    execFileSync("npm", [
      "install",
      "--prefix",
      PEER_FOLDER,
      "--ignore-scripts",
      "--loglevel=error",
      ...PEERS,
    ]);
  return import(pathToFileURL(createRequire(`${PEER_FOLDER}/`).resolve(name)));
}

/** Of this process so far, in milliseconds. */
export function cpuTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export function report(figures) {
  process.send(figures, () => process.exit());
}
