import { pointedAt } from "./json-pointer.ts";
import { isJsonObject, type JsonObject } from "./json.ts";
import { say } from "./say.ts";
import { unlessThrown } from "./unless-thrown.ts";

const TYPES = new Set<unknown>(["object", "array", "string", "number", "integer", "boolean", "null"]);
export const MAX_SCHEMA_DEPTH = 64;

const isNumber = (value: unknown) => typeof value === "number";

/** What each keyword's value must be. Unknown keywords are allowed, as JSON Schema says. */
const KEYWORDS: Record<
  string,
  { fits(value: unknown, root: JsonObject): boolean; problem(at: string): string }
> = {
  type: {
    fits: (value) => [value].flat().every((type) => TYPES.has(type)),
    problem: (at) => say`${at} must be object, array, string, number, integer, boolean or null.`,
  },
  required: {
    fits: (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
    problem: (at) => say`${at} must be a list of property names.`,
  },
  pattern: { fits: isPattern, problem: (at) => say`${at} must be a regular expression.` },
  $ref: { fits: isReference, problem: (at) => say`${at} must point to a place in this schema.` },
  ...each(["enum", "anyOf", "oneOf", "allOf"], Array.isArray, (at) => say`${at} must be a list.`),
  ...each(["properties", "$defs", "definitions"], isJsonObject, (at) => say`${at} must be an object.`),
  ...each(
    ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"],
    isNumber,
    (at) => say`${at} must be a number.`,
  ),
};

const HOLD_SCHEMAS = new Set([
  "properties",
  "$defs",
  "definitions",
  "anyOf",
  "oneOf",
  "allOf",
  "prefixItems",
]);
const HOLD_ONE_SCHEMA = new Set(["items", "additionalProperties", "not"]);

interface SchemaProblem {
  message: string;
  path: string[];
  /** What stands there. */
  value: unknown;
}

/** The first reason why this cannot be a tool's input schema, naming its place. */
export function schemaProblem(schema: unknown): string | undefined {
  return firstSchemaProblem(schema)?.message;
}

export function firstSchemaProblem(schema: unknown): SchemaProblem | undefined {
  if (!isJsonObject(schema) || (schema.type ?? "object") !== "object")
    return {
      message: say`The schema must describe an object: begin with "type": "object".`,
      path: [],
      value: schema,
    };
  const [first] = problems(schema, [], schema);
  return first;
}

function* problems(schema: unknown, path: string[], root: JsonObject): Generator<SchemaProblem> {
  if (typeof schema === "boolean") return;
  if (path.length > MAX_SCHEMA_DEPTH)
    return yield {
      message: say`The schema is nested more than ${MAX_SCHEMA_DEPTH} levels deep.`,
      path,
      value: schema,
    };
  if (!isJsonObject(schema))
    return yield { message: say`${path.join(".")} must be an object.`, path, value: schema };
  for (const [keyword, value] of Object.entries(schema)) {
    const here = [...path, keyword];
    const rule = Object.hasOwn(KEYWORDS, keyword) ? KEYWORDS[keyword] : undefined;
    if (rule && !rule.fits(value, root)) yield { message: rule.problem(here.join(".")), path: here, value };
    else if (HOLD_SCHEMAS.has(keyword) || (keyword === "items" && Array.isArray(value)))
      for (const [key, child] of Object.entries(value ?? {})) yield* problems(child, [...here, key], root);
    else if (HOLD_ONE_SCHEMA.has(keyword)) yield* problems(value, here, root);
  }
}

function each(keywords: string[], fits: (value: unknown) => boolean, problem: (at: string) => string) {
  return Object.fromEntries(keywords.map((keyword) => [keyword, { fits, problem }]));
}

function isPattern(value: unknown): boolean {
  return typeof value === "string" && unlessThrown(() => new RegExp(value)) !== undefined;
}

function isReference(value: unknown, root: JsonObject): boolean {
  return typeof value === "string" && value.startsWith("#") && pointedAt(root, value) !== undefined;
}
