import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";
import { launch } from "./measure.mjs";

const load = async (path) => (await runnerImport(fileURLToPath(new URL(path, import.meta.url)))).module;

/** The mock, with llama.cpp's web UI at its root. */
export async function startMockWithPeer() {
  const [{ startLlamaServer }, { scriptedGguf }] = await Promise.all([
    load("../engines/llama-server.ts"),
    load("../support/local/scripted-gguf.ts"),
  ]);
  const server = await startLlamaServer(scriptedGguf(), 4096);
  const mock = await launch("mock.mjs", server.origin);
  return { url: mock.message, close: () => (mock.close(), server.close()) };
}
