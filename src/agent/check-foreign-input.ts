import { checkInput } from "./check-input.ts";
import { isJsonObject, type JsonSchema } from "./json.ts";
import type { Mistake } from "./message.ts";
import type { ToolDefinition } from "./tool.ts";

/** Those that take one step to apply. */
const PLAIN_KEYWORDS = new Set([
  "type",
  "enum",
  "const",
  "required",
  "minimum",
  "maximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
]);

/** Checks a call from a file against the outline of its schema: a file's patterns and references could run for ever. */
export function checkForeignInput(tool: ToolDefinition, input: unknown): Mistake | undefined {
  return checkInput({ ...tool, inputSchema: outlineOf(tool.inputSchema) }, input);
}

function outlineOf(schema: unknown): JsonSchema {
  if (!isJsonObject(schema)) return {};
  const { properties, items, prefixItems, additionalProperties, patternProperties } = schema;
  const outlines = Object.entries(isJsonObject(properties) ? properties : {}).map(
    ([name, inner]) => [name, outlineOf(inner)] as const,
  );
  return {
    ...Object.fromEntries(Object.entries(schema).filter(([keyword]) => PLAIN_KEYWORDS.has(keyword))),
    properties: Object.fromEntries(outlines),
    ...(items !== undefined && prefixItems === undefined && { items: outlineOf(items) }),
    ...(additionalProperties === false && patternProperties === undefined && { additionalProperties }),
  };
}
