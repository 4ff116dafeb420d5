// `npm run model -- [--port N]`: serves the real test model until it is stopped.
import "../../src/setup/ensure-deps.mjs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const parent = process.ppid;

try {
  const { port } = parseArgs({ options: { port: { type: "string", default: "8080" } } }).values;
  if (!/^\d+$/.test(port) || Number(port) > 65_535)
    throw new Error(`--port takes a number from 0 to 65535, not "${port}".`);

  // Vite may only just have been installed. It is here because Node 20 cannot import TypeScript.
  const { runnerImport } = await import("vite");
  const { module } = await runnerImport(fileURLToPath(new URL("real-model.ts", import.meta.url)));

  // Exiting kills llama-server, but dying of a signal would leave it running.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit());
  // npm passes a SIGTERM only to the shell between it and us, so all that we see is a new parent.
  if (process.env.npm_lifecycle_event) setInterval(() => process.ppid === parent || process.exit(), 200);

  const { origin, exited } = await module.startRealModel(Number(port));
  console.log(`Base URL: ${origin}/v1\nModel: ${module.REAL_MODEL_ID}\nStop it with Ctrl-C.`);
  throw new Error(`llama-server stopped:\n${await exited}`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
