import type { ToolServices } from "../../tools/built-in-tool.ts";
import { SCRIPT_LIMITS, type ScriptOutcome } from "../../tools/sandbox/script.ts";
import { runOneJob } from "./throwaway-thread.ts";

const SEARCH_LIMIT_MS = 3000;

export const runScript: ToolServices["runScript"] = async (job, signal) => {
  const thread = new Worker(new URL("./sandbox.worker.ts", import.meta.url), { type: "module" });
  const outcome = await runOneJob<ScriptOutcome>(thread, job, {
    limitMs: SCRIPT_LIMITS.seconds * 1000,
    signal,
  });
  return outcome ?? { kind: "out-of-time", printed: "" };
};

export const searchLines: ToolServices["searchLines"] = (job, signal) => {
  const thread = new Worker(new URL("./search.worker.ts", import.meta.url), { type: "module" });
  return runOneJob<string>(thread, job, { limitMs: SEARCH_LIMIT_MS, signal });
};
