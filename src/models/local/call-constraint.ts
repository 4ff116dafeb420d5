import type { JsonSchema } from "../../agent/json.ts";
import type { CallGrammar } from "../../agent/model.ts";
import type { ChatRequest } from "../../apis/chat-completions/chat-request.ts";
import type { CallFormat } from "./call-formats.ts";
import { callableTools, callOpening, mustCall } from "./emulate-calls.ts";

/** The rules for calls that an engine enforces by constrained decoding. */
export interface CallConstraint {
  grammar: CallGrammar;
  /** The reply must begin with a call. */
  required: boolean;
  /** The reply ends with its first call. */
  single: boolean;
}

/** The constraint for a request: its protocol's own grammar, or its tools in the model's format. */
export function constraintOf(
  request: ChatRequest,
  format: CallFormat,
  grammar: CallGrammar | undefined,
): CallConstraint | undefined {
  if (grammar) return grammar.calls.length > 0 ? { grammar, required: false, single: true } : undefined;
  const tools = callableTools(request);
  if (tools.length === 0) return undefined;
  const calls = tools.map(({ function: { name, parameters } }) => ({
    begin: callOpening(name, format),
    body: { kind: "json" as const, schema: parameters },
    end: `}${format.close}`,
  }));
  // A format without an opening tag starts the grammar at a tool's name, so that prose may still hold other JSON.
  const triggers = format.open
    ? [format.open.trim()]
    : tools.map((tool) => `{"name": ${JSON.stringify(tool.function.name)}`);
  const required = mustCall(request);
  return { grammar: { triggers, calls }, required, single: required || !format.parallel };
}

const JSON_TYPES = new Set<unknown>(["object", "array", "number", "integer", "boolean"]);

/** How a value stands between its parameter's tags: strings are bare, and all else is JSON. */
export function taggedValueOf(
  schema: JsonSchema,
): { kind: "text" } | { kind: "json" } | { kind: "choice"; choices: string[] } {
  const choices: unknown = "const" in schema ? [schema.const] : schema.enum;
  if (Array.isArray(choices) && choices.length > 0 && choices.every(isWord))
    return { kind: "choice", choices };
  return { kind: JSON_TYPES.has(schema.type) ? "json" : "text" };
}

function isWord(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
