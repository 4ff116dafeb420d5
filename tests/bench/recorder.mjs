import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** Starts the real `wireloupe record`. */
export async function launchRecorder(upstream, execArgv = []) {
  const folder = await mkdtemp(join(tmpdir(), "wireloupe-bench-"));
  const child = fork(
    new URL("../../dist/lib/cli/main.js", import.meta.url),
    ["record", "--upstream", upstream, "--port", "0", "--page-port", "0", "--out", join(folder, "run.jsonl")],
    { execArgv, stdio: ["ignore", "pipe", "inherit", "ipc"] },
  );
  const addresses = {};
  for await (const line of createInterface(child.stdout)) {
    const [name, address] = line.split(" ");
    addresses[name] = address;
    if (name === "Page:") break;
  }
  return {
    child,
    proxy: addresses["Proxy:"],
    page: addresses["Page:"],
    async close() {
      child.kill();
      await once(child, "exit");
      await rm(folder, { recursive: true });
    },
  };
}
