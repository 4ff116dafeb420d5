import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { unlessThrown } from "../agent/unless-thrown.ts";

/** The processes that one has started, and theirs in turn. Empty where there is no `ps`, as on Windows. */
export async function descendantsOf(pid: number): Promise<number[]> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=", "-o", "ppid="]).catch(() => ({
    stdout: "",
  }));
  const rows = [...stdout.matchAll(/(\d+) +(\d+)/g)].map(([, own, parent]) => ({
    own: Number(own),
    parent: Number(parent),
  }));
  const family = new Set([pid]);
  for (const member of family) for (const { own, parent } of rows) if (parent === member) family.add(own);
  return [...family].slice(1);
}

/** Those that have ended are passed over. */
export function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) unlessThrown(() => process.kill(pid, signal));
}
