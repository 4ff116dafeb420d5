import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { prepareSandbox } from "../../src/tools/sandbox/evaluate-script.ts";
import type { ScriptJob, ScriptOutcome } from "../../src/tools/sandbox/script.ts";

// The tests resolve the package's browser build, which would fetch its code.
const wasm = new Uint8Array(
  readFileSync(createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm")),
);

/** The real sandbox on this thread. It has no time limit unless given one, so a busy machine changes no outcome. */
export async function runInSandbox(job: ScriptJob, limitMs = Infinity): Promise<ScriptOutcome> {
  return (await prepareSandbox(wasm.buffer))(job, limitMs);
}
