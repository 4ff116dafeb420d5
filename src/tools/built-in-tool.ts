import type { JsonSchema } from "../agent/json.ts";
import type { FileChanges } from "../agent/message.ts";
import type { ToolContext, ToolDefinition } from "../agent/tool.ts";
import type { ScriptJob, ScriptOutcome } from "./sandbox/script.ts";
import type { SearchJob } from "./workspace/search-lines.ts";

export type Files = ReadonlyMap<string, string>;

export interface Question {
  question: string;
  options: string[];
}

/** What a built-in tool may use of its host. */
export interface ToolServices {
  files(): Files;
  changeFiles(changes: FileChanges): void | Promise<void>;
  askUser(question: Question, context: ToolContext): Promise<string>;
  runScript(job: ScriptJob, signal: AbortSignal): Promise<ScriptOutcome>;
  /** Runs apart from the caller, because a pattern can backtrack for ever. `undefined`: it took too long. */
  searchLines(job: SearchJob, signal: AbortSignal): Promise<string | undefined>;
}

/** `always` cannot be lifted by "always allow". */
export type Asking = "never" | "by-default" | "always";

export interface BuiltInTool<Input = never> extends ToolDefinition {
  readOnly: boolean;
  onByDefault: boolean;
  asks: Asking;
  timeoutMs?: number;
  /** Gets input that fits the schema. What it throws becomes an error result. */
  execute(input: Input, services: ToolServices, context: ToolContext): unknown;
  /** The changes that `execute` would make, for a diff before the approval. */
  planChanges?(input: Input, files: Files): Promise<FileChanges>;
}

/** An object schema in which every property is required, except those named. */
export function parameters(properties: Record<string, JsonSchema>, optional: string[] = []): JsonSchema {
  const required = Object.keys(properties).filter((name) => !optional.includes(name));
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}
