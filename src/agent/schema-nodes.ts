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

interface Subschema {
  keyword: string;
  /** Its name or index, where the keyword holds several. */
  key?: string;
  inner: unknown;
}

/** What stands where a schema belongs, directly inside a schema or among its definitions. */
export function subschemasOf(schema: JsonSchema): Subschema[] {
  return Object.entries(schema).flatMap(([keyword, value]): Subschema[] => {
    const holdsSeveral = Array.isArray(value)
      ? SCHEMA_LISTS.has(keyword) || keyword === "items"
      : isJsonObject(value) && (SCHEMA_MAPS.has(keyword) || keyword === "$defs" || keyword === "definitions");
    if (holdsSeveral) return Object.entries(value as object).map(([key, inner]) => ({ keyword, key, inner }));
    return SCHEMAS.has(keyword) && isJsonObject(value) ? [{ keyword, inner: value }] : [];
  });
}
