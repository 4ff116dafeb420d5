import type { JsonSchema } from "../agent/json.ts";
import type { ToolContext, ToolDefinition } from "../agent/tool.ts";
import type { ScriptJob, ScriptOutcome } from "./sandbox/script.ts";
import type { SearchJob } from "./workspace/search-lines.ts";

export type Files = ReadonlyMap<string, string>;

export interface FileWrite {
  path: string;
  text: string;
}

export interface Question {
  question: string;
  options: string[];
}

/** What a built-in tool may use of its host. */
export interface ToolServices {
  files(): Files;
  writeFile(path: string, text: string): void;
  askUser(question: Question, context: ToolContext): Promise<string>;
  runScript(job: ScriptJob, signal: AbortSignal): Promise<ScriptOutcome>;
  /** Runs apart from the caller, because a pattern can backtrack for ever. `undefined`: it took too long. */
  searchLines(job: SearchJob, signal: AbortSignal): Promise<string | undefined>;
}

export interface BuiltInTool<Input = never> extends ToolDefinition {
  readOnly: boolean;
  onByDefault: boolean;
  /** Whether a call waits for approval. The user can change all but `always`. */
  asks: "no" | "yes" | "always";
  timeoutMs?: number;
  /** Gets input that fits the schema. What it throws becomes an error result. */
  execute(input: Input, services: ToolServices, context: ToolContext): unknown;
  /** What `execute` would write, for a diff before the approval. */
  planWrite?(input: Input, files: Files): Promise<FileWrite>;
}

/** An object schema in which every property is required, except those named. */
export function parameters(properties: Record<string, JsonSchema>, optional: string[] = []): JsonSchema {
  const required = Object.keys(properties).filter((name) => !optional.includes(name));
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}
