import { jsonrepair } from "jsonrepair";
import { FailureError } from "../../agent/failure.ts";
import { stringOf } from "../../agent/fields.ts";
import { isJsonObject, type JsonSchema, parseJson } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import type { UserTool } from "../../agent/settings.ts";
import { unlessThrown } from "../../agent/unless-thrown.ts";
import { MAX_DEFINITION_CHARACTERS, nameProblem } from "./read-draft.ts";
import { schemaProblem } from "./schema-problem.ts";

export interface ToolList {
  tools: UserTool[];
  skipped: { label: string; reason: string }[];
}

/** Where OpenAI, MCP and Anthropic keep the schema. */
const SCHEMA_KEYS = ["parameters", "inputSchema", "input_schema"];
/** The keys that lead from a request body or a JSON-RPC response to its list. */
const WRAPPERS = ["result", "tools", "functions"];

/** Canned tools from an OpenAI `tools` array or an MCP tool list, or from a body that holds one. */
export function readToolList(text: string): ToolList {
  const list = WRAPPERS.reduce(
    (value, key) => (isJsonObject(value) ? (value[key] ?? value) : value),
    readJson(text),
  );
  const tools = new Map<string, UserTool>();
  const skipped: ToolList["skipped"] = [];
  for (const [index, entry] of [list].flat().entries()) {
    const definition = isJsonObject(entry) && isJsonObject(entry.function) ? entry.function : entry;
    if (!isJsonObject(definition) || typeof definition.name !== "string") {
      skipped.push({ label: `#${index + 1}`, reason: say`It is not a function with a name.` });
      continue;
    }
    const { name, description } = definition;
    const schema = SCHEMA_KEYS.map((key) => definition[key]).find(Boolean) ?? { properties: {} };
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
  if (tools.size === 0 && skipped.every(({ label }) => label.startsWith("#")))
    refuse(say`The text holds no tool definition.`);
  return { tools: [...tools.values()], skipped };
}

/** Lists are often copied from source code or a log: single quotes, comments, `True`, `tools = […]`. */
function readJson(pasted: string): unknown {
  if (pasted.length > MAX_DEFINITION_CHARACTERS)
    refuse(say`The text is longer than ${MAX_DEFINITION_CHARACTERS} characters.`);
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
