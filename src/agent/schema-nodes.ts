import { isJsonObject, type JsonSchema } from "./json.ts";

const SCHEMA_MAPS = new Set(["properties", "patternProperties", "dependentSchemas"]);
const SCHEMA_LISTS = new Set(["anyOf", "oneOf", "allOf", "prefixItems"]);
const SCHEMAS = new Set([
  "items",
  "additionalProperties",
  "propertyNames",
  "contains",
  "not",
  "if",
  "then",
  "else",
]);

/** A copy of a schema in which each schema directly inside it has been changed. */
export function mapSubschemas(schema: JsonSchema, change: (inner: unknown) => unknown): JsonSchema {
  const entries = Object.entries(schema).map(([key, value]) => {
    if (SCHEMA_MAPS.has(key) && isJsonObject(value))
      return [key, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, change(inner)]))];
    if (SCHEMA_LISTS.has(key) && Array.isArray(value)) return [key, value.map((inner) => change(inner))];
    return [key, SCHEMAS.has(key) && isJsonObject(value) ? change(value) : value];
  });
  return Object.fromEntries(entries);
}

/** A copy of a schema in which it and every schema inside it have been changed, the innermost first. */
export function mapSchema(schema: JsonSchema, change: (node: JsonSchema) => JsonSchema): JsonSchema {
  return change(mapSubschemas(schema, (inner) => (isJsonObject(inner) ? mapSchema(inner, change) : inner)));
}
