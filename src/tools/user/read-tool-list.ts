import { jsonrepair } from "jsonrepair";
import { FailureError } from "../../agent/failure.ts";
import { stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonObject, type JsonSchema, parseJson } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import type { UserTool } from "../../agent/settings.ts";
import { unlessThrown } from "../../agent/unless-thrown.ts";
import { MAX_DEFINITION_CHARACTERS, nameProblem } from "./read-draft.ts";
import { schemaProblem } from "../../agent/schema-problem.ts";

export interface ToolList {
  tools: UserTool[];
  skipped: { label: string; reason: string }[];
}

/** Where OpenAI, MCP and Anthropic keep the schema. */
const SCHEMA_KEYS = ["parameters", "inputSchema", "input_schema"];
/** The keys that lead from a request body or a JSON-RPC response to its list. */
const WRAPPERS = ["result", "tools", "functions"];

/** The entries of an OpenAI, Anthropic or MCP tool list, or of a body that holds one. None is judged. */
export function readToolEntries(text: string): unknown[] {
  const list = WRAPPERS.reduce(
    (value, key) => (isJsonObject(value) ? (value[key] ?? value) : value),
    readJson(text),
  );
  const entries = [list]
    .flat()
    .map((entry) => (isJsonObject(entry) && isJsonObject(entry.function) ? entry.function : entry));
  if (!entries.some(isNamed)) refuse(say`The text holds no tool definition.`);
  return entries;
}

export function isNamed(entry: unknown): entry is JsonObject & { name: string } {
  return isJsonObject(entry) && typeof entry.name === "string";
}

export function schemaOfEntry(entry: JsonObject): unknown {
  return SCHEMA_KEYS.map((key) => entry[key]).find(Boolean) ?? { properties: {} };
}

/** Canned tools from such a list. */
export function readToolList(text: string): ToolList {
  if (text.length > MAX_DEFINITION_CHARACTERS)
    refuse(say`The text is longer than ${MAX_DEFINITION_CHARACTERS} characters.`);
  const tools = new Map<string, UserTool>();
  const skipped: ToolList["skipped"] = [];
  for (const [index, entry] of readToolEntries(text).entries()) {
    if (!isNamed(entry)) {
      skipped.push({ label: `#${index + 1}`, reason: say`It is not a function with a name.` });
      continue;
    }
    const { name, description } = entry;
    const schema = schemaOfEntry(entry);
    const reason = tools.has(name)
      ? say`The list has this name twice.`
      : (nameProblem(name) ?? schemaProblem(schema));
    if (reason) skipped.push({ label: name, reason });
    else
      tools.set(name, {
        name,
        description: stringOf(description) ?? "",
        inputSchema: { type: "object", ...(schema as JsonSchema) },
        body: { kind: "canned", result: "OK" },
      });
  }
  return { tools: [...tools.values()], skipped };
}

/** Lists are often copied from source code or a log: single quotes, comments, `True`, `tools = […]`. */
function readJson(pasted: string): unknown {
  const text = pasted
    .trim()
    .replace(/^(?:const |let )?["']?\w+["']? ?[:=]\s*(?=[[{])/, "")
    .replace(/[;,]$/, "");
  const exact = parseJson(text);
  if (exact !== undefined) return exact;
  const repaired = unlessThrown(() => jsonrepair(text));
  // The repair would also close a list that was cut off, and hide that tools are missing.
  const unclosed = (json: string) => json.split(/[[{]/).length - json.split(/[\]}]/).length;
  if (repaired === undefined || unclosed(repaired) < unclosed(text))
    refuse(say`The text is not JSON, or its end is missing.`);
  return parseJson(repaired);
}

function refuse(message: string): never {
  throw new FailureError({
    code: "unreadable-tool-list",
    message,
    remedy: say`Paste the whole of an OpenAI tools array, or of the reply to an MCP tools/list.`,
  });
}
