import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const PREFIX = join(import.meta.dirname, "../../.cache/llama.cpp");
const INSTALLERS = ["micromamba", "mamba", "conda"];

const runs = (command: string) => spawnSync(command, ["--version"]).status === 0;

/** `LLAMA_SERVER`, the one on the PATH, or conda-forge's CPU build, which is installed if need be. */
export function ensureLlamaServer(): string {
  if (process.env.LLAMA_SERVER) return process.env.LLAMA_SERVER;
  const installed = join(PREFIX, "bin/llama-server");
  const found = ["llama-server", installed].find(runs);
  if (found) return found;
  const installer = INSTALLERS.find(runs);
  if (!installer) {
    throw new Error(
      "There is no llama-server. Install micromamba, or set LLAMA_SERVER to the program's path.",
    );
  }
  // Whatever is there is an installation that broke off.
  rmSync(PREFIX, { recursive: true, force: true });
  const args = [
    "create",
    "-y",
    "-q",
    "-p",
    PREFIX,
    "--override-channels",
    "-c",
    "conda-forge",
    "llama.cpp=*=cpu*",
  ];
  const { stdout, stderr } = spawnSync(installer, args, { encoding: "utf8" });
  if (!existsSync(installed))
    throw new Error(`${installer} could not install llama.cpp:\n${stdout}${stderr}`);
  return installed;
}

export async function startLlamaServer(gguf: Buffer, contextSize: number) {
  const program = ensureLlamaServer();
  const folder = mkdtempSync(join(tmpdir(), "wireloupe-gguf-"));
  const model = join(folder, "scripted.gguf");
  writeFileSync(model, gguf);
  const port = await freePort();
  const args = [
    "-m",
    model,
    "--host",
    "127.0.0.1",
    "--port",
    port,
    "-c",
    contextSize,
    "-np",
    1,
    "-t",
    1,
    "--jinja",
  ];
  const child = spawn(program, args.map(String), { stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const exited = once(child, "close").finally(() => rmSync(folder, { recursive: true }));
  await once(child, "spawn");

  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`llama-server did not start:\n${log}`);
    await sleep(50);
  }
  return {
    origin,
    async close() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
