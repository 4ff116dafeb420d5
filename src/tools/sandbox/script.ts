import { ToolOutput } from "../../agent/tool.ts";

export const SCRIPT_LIMITS = { seconds: 5, megabytes: 64, outputCharacters: 1_000_000 };

export interface ScriptJob {
  source: string;
  /** The global `input`. */
  input?: unknown;
  /** Compile it and run nothing. */
  checkOnly?: boolean;
}

export type ScriptEnding =
  | { kind: "returned"; value: unknown }
  | { kind: "threw"; message: string; line?: number }
  | { kind: "out-of-time" | "out-of-memory" | "never-settled" | "too-much-output" };

export type ScriptOutcome = ScriptEnding & { /** What it wrote to `console`. */ printed: string };

const LIMIT_MESSAGES = {
  "out-of-time": `The script was stopped at its time limit of ${SCRIPT_LIMITS.seconds} s.`,
  "out-of-memory": `The script was stopped at its memory limit of ${SCRIPT_LIMITS.megabytes} MB.`,
  "never-settled":
    "The script waits for a promise that nothing can settle. There are no timers and no network.",
  "too-much-output": `The script was stopped: its output is longer than ${SCRIPT_LIMITS.outputCharacters} characters.`,
};

/** An outcome as a tool's result: the value alone when nothing was printed. */
export function scriptResult(outcome: ScriptOutcome): unknown {
  const { printed } = outcome;
  if (outcome.kind === "returned") {
    const { value } = outcome;
    if (value === undefined) return printed.trimEnd() || "The script printed and returned nothing.";
    return printed ? `${printed}Result: ${JSON.stringify(value)}` : value;
  }
  const reason =
    outcome.kind === "threw"
      ? outcome.message + (outcome.line ? ` (line ${outcome.line})` : "")
      : LIMIT_MESSAGES[outcome.kind];
  // The reason comes first, because the model's copy of a long result loses its end.
  return new ToolOutput(printed ? `${reason}\nPrinted before that:\n${printed.trimEnd()}` : reason, {
    isError: true,
  });
}
