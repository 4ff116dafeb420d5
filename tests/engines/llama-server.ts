import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const PREFIX = join(import.meta.dirname, "../../.cache/llama.cpp");
const INSTALLERS = ["micromamba", "mamba", "conda"];
const KEPT_LOG = 8000;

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
  console.error("Installing llama.cpp from conda-forge…");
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

export interface LlamaServer {
  origin: string;
  /** Settles with the end of the server's log, once the process has gone for any reason. */
  exited: Promise<string>;
  close(): Promise<void>;
}

interface ServerOptions {
  contextSize: number;
  /** By default, any free one. */
  port?: number;
  threads?: number;
}

/** Serves a model that is only in memory. */
export async function startLlamaServer(gguf: Buffer, contextSize: number): Promise<LlamaServer> {
  const folder = mkdtempSync(join(tmpdir(), "wireloupe-gguf-"));
  const file = join(folder, "scripted.gguf");
  writeFileSync(file, gguf);
  const starting = serveGguf(file, "scripted", { contextSize });
  const removeFolder = () => rmSync(folder, { recursive: true });
  starting.then(({ exited }) => exited).then(removeFolder, removeFolder);
  return starting;
}

/** Resolves when the server answers. The server is killed when this process exits, if not closed before. */
export async function serveGguf(file: string, modelId: string, options: ServerOptions): Promise<LlamaServer> {
  const program = ensureLlamaServer();
  const port = await freePort(options.port);
  const flags = {
    "--model": file,
    "--alias": modelId,
    "--host": "127.0.0.1",
    "--port": port,
    "--ctx-size": options.contextSize,
    "--parallel": 1,
    "--threads": options.threads ?? 1,
  };
  const args = [...Object.entries(flags).flat().map(String), "--jinja"];
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  let log = "";
  child.stderr.on("data", (text) => (log = (log + text).slice(-KEPT_LOG)));
  const exited = once(child, "close").then(() => {
    process.off("exit", kill);
    return log;
  });

  const origin = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode)
      throw new Error(`llama-server did not start:\n${await exited}`);
    await sleep(50);
  }
  return {
    origin,
    exited,
    async close() {
      kill();
      await exited;
    },
  };
}

/** `wanted` if nothing listens on it, or any free port for 0. */
export async function freePort(wanted = 0): Promise<number> {
  const server = createServer().listen(wanted, "127.0.0.1");
  await once(server, "listening").catch((cause: NodeJS.ErrnoException) => {
    const problem = cause.code === "EADDRINUSE" ? "is taken" : `cannot be used (${cause.code})`;
    throw new Error(`Port ${wanted} ${problem}. Choose another with --port.`, { cause });
  });
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
