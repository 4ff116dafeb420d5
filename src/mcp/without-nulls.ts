import { isJsonObject, type JsonObject } from "../agent/json.ts";
import { mapSubschemas } from "../agent/schema-nodes.ts";

/** Deeper than any field that MCP defines, and than any schema that a model could follow. */
const MAX_DEPTH = 64;
const NULLABLE_KEYWORDS = ["default", "const"];

/**
 * Serialisers in Go, Java and Python write `null` for an optional field that is not set. This drops such fields at
 * any depth. Where `null` is a value, as in structured content or a schema's `default`, it stays.
 */
export function withoutNulls(fields: JsonObject, depth = 0): JsonObject {
  const entries = Object.entries(fields).flatMap(([key, value]): [string, unknown][] => {
    if (key === "structuredContent") return [[key, value]];
    if (value === null) return [];
    const isSchema = key === "inputSchema" || key === "outputSchema";
    return [[key, (isSchema ? schemaWithoutNulls : valueWithoutNulls)(value, depth + 1)]];
  });
  return Object.fromEntries(entries);
}

function valueWithoutNulls(value: unknown, depth: number): unknown {
  if (depth > MAX_DEPTH) return value;
  if (Array.isArray(value)) return value.map((item) => valueWithoutNulls(item, depth + 1));
  return isJsonObject(value) ? withoutNulls(value, depth) : value;
}

function schemaWithoutNulls(schema: unknown, depth: number): unknown {
  if (!isJsonObject(schema) || depth > MAX_DEPTH) return schema;
  const inner = (subschema: unknown) => schemaWithoutNulls(subschema, depth + 1);
  const entries = Object.entries(mapSubschemas(schema, inner))
    .filter(([keyword, value]) => value !== null || NULLABLE_KEYWORDS.includes(keyword))
    .map(([keyword, value]): [string, unknown] =>
      (keyword === "$defs" || keyword === "definitions") && isJsonObject(value)
        ? [keyword, mapSubschemas({ properties: value }, inner).properties]
        : [keyword, value],
    );
  return Object.fromEntries(entries);
}
