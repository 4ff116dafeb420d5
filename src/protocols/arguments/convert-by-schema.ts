import { isJsonObject, type JsonSchema, jsonTypeOf, parseJson } from "../../agent/json.ts";

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const WORDS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
  ["none", null],
]);

function branchesOf(schema: JsonSchema): JsonSchema[] {
  return [schema.anyOf, schema.oneOf, schema.allOf].flat().filter(isJsonObject);
}

/** The JSON types that a schema names. None means that any will do. */
export function typesOf(schema: JsonSchema): string[] {
  if (schema.type !== undefined) return [schema.type].flat().filter((type) => typeof type === "string");
  if (Array.isArray(schema.enum)) return [...new Set(schema.enum.map(jsonTypeOf))];
  if ("const" in schema) return [jsonTypeOf(schema.const)];
  return [...new Set(branchesOf(schema).flatMap(typesOf))];
}

export function allowsString(schema: JsonSchema): boolean {
  const types = typesOf(schema);
  return types.length === 0 || types.includes("string");
}

export function propertySchema(schema: JsonSchema, name: string): JsonSchema {
  const owners = [schema, ...branchesOf(schema)];
  const declared = owners.flatMap(({ properties }) =>
    isJsonObject(properties) && Object.hasOwn(properties, name) ? [properties[name]] : [],
  );
  if (declared.length > 1) return { anyOf: declared };
  return [...declared, schema.additionalProperties].find(isJsonObject) ?? {};
}

export function itemSchema(schema: JsonSchema): JsonSchema {
  const items = schema.prefixItems
    ? []
    : [schema, ...branchesOf(schema)].map((it) => it.items).filter(isJsonObject);
  return items.length > 1 ? { anyOf: items } : (items[0] ?? {});
}

/** Whether a property is declared, may be left out, and may not be null. */
function isLeftOutByNull(owner: JsonSchema, name: string): boolean {
  const owners = [owner, ...branchesOf(owner)];
  const types = typesOf(propertySchema(owner, name));
  return (
    types.length > 0 &&
    !types.includes("null") &&
    owners.some(({ properties }) => isJsonObject(properties) && Object.hasOwn(properties, name)) &&
    !owners.some(({ required }) => Array.isArray(required) && required.includes(name))
  );
}

/** Whether the text of a parameter is the `null` that models write for one that they do not want. */
export function meansAbsent(text: string, owner: JsonSchema, name: string): boolean {
  if (text.trim() !== "null") return false;
  const { enum: choices } = propertySchema(owner, name);
  return isLeftOutByNull(owner, name) && !(Array.isArray(choices) && choices.includes("null"));
}

/** Leaves out each optional property that is null against its schema. */
export function withoutOptionalNulls(
  value: unknown,
  schema: JsonSchema,
  onDrop: (name: string) => void,
): unknown {
  if (Object.keys(schema).length === 0) return value;
  if (Array.isArray(value)) {
    const items = itemSchema(schema);
    return value.map((item) => withoutOptionalNulls(item, items, onDrop));
  }
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, inner]) => {
      if (inner !== null || !isLeftOutByNull(schema, name))
        return [[name, withoutOptionalNulls(inner, propertySchema(schema, name), onDrop)]];
      onDrop(name);
      return [];
    }),
  );
}

/** Converts text to the schema's type. Text that does not convert is kept, and fails validation later. */
export function valueOfText(text: string, schema: JsonSchema, parse = parseJson): unknown {
  const types = typesOf(schema);
  const trimmed = text.trim();
  let value: unknown;
  // Where a string would do too, only exact JSON means anything else: "007" and "None" are strings.
  if (allowsString(schema)) value = types.length === 1 ? undefined : parseJson(trimmed);
  else if (NUMBER.test(trimmed)) value = Number(trimmed);
  else value = WORDS.has(trimmed.toLowerCase()) ? WORDS.get(trimmed.toLowerCase()) : parse(trimmed);

  if (value === undefined || typeof value === "string") return text;
  if (typeof value === "number" && !Number.isFinite(value)) return text;
  const fits = types.includes(jsonTypeOf(value)) || (typeof value === "number" && types.includes("integer"));
  return fits || types.length === 0 ? value : text;
}

/** Converts strings that stand where the schema allows none, such as `"3"` for an integer. */
export function unquoteBySchema(
  value: unknown,
  schema: JsonSchema,
  onChange: (path: string) => void,
  path = "",
): unknown {
  if (Object.keys(schema).length === 0) return value;
  if (typeof value === "string") {
    const converted = allowsString(schema) ? value : valueOfText(value, schema);
    if (converted === value) return value;
    onChange(path);
    return unquoteBySchema(converted, schema, onChange, path);
  }
  if (Array.isArray(value)) {
    const items = itemSchema(schema);
    return value.map((item, index) => unquoteBySchema(item, items, onChange, `${path}[${index}]`));
  }
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [
      name,
      unquoteBySchema(inner, propertySchema(schema, name), onChange, path ? `${path}.${name}` : name),
    ]),
  );
}
