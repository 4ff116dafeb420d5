import { fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";

export interface RunningServer {
  /** The MCP endpoint. */
  url: string;
  port: number;
  close(): Promise<void>;
}

const LOOPBACK_ONLY = new URL("./loopback-only.mjs", import.meta.url).href;

/** Runs a Node program that serves `path` on loopback. Its environment is `env` and nothing else. */
export async function startProgram(
  file: string,
  { args = [] as string[], env = {} as Record<string, string>, path = "/mcp" } = {},
): Promise<RunningServer> {
  const child = fork(file, args, {
    env,
    execArgv: ["--import", LOOPBACK_ONLY],
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let complaints = "";
  child.stderr?.on("data", (text: Buffer) => (complaints += text.toString()));
  const exited = once(child, "exit");
  const { port } = await new Promise<{ port: number }>((resolve, reject) => {
    child.once("message", resolve);
    exited.then(() => reject(new Error(`${file} ended before it listened.\n${complaints}`)), reject);
  });
  return {
    url: `http://127.0.0.1:${port}${path}`,
    port,
    async close() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}

/**
 * The real @modelcontextprotocol/server-everything. Pass an earlier `port` to restart it.
 * Never call its `gzip-file-as-resource`, which fetches from the internet.
 */
export function startEverything({ port = 0, sse = false } = {}): Promise<RunningServer> {
  const file = createRequire(import.meta.url).resolve(
    "@modelcontextprotocol/server-everything/dist/index.js",
  );
  return startProgram(file, {
    args: [sse ? "sse" : "streamableHttp"],
    env: { PORT: String(port) },
    path: sse ? "/sse" : "/mcp",
  });
}
