import { objectOf, objectsIn } from "../agent/fields.ts";
import { pointedAt } from "../agent/json-pointer.ts";
import { isJsonObject, type JsonSchema } from "../agent/json.ts";
import { mapSubschemas } from "../agent/schema-nodes.ts";

const DROPPED = new Set(["$schema", "$id", "$anchor", "$comment", "$defs", "definitions", "$ref"]);

/** References can multiply: ten definitions that each use the next one ten times are 10^10 nodes. */
const MAX_INLINED_NODES = 5000;
const MAX_DEPTH = 40;

/**
 * The model's copy of a tool's schema: an object with `properties` at the root, no references and
 * no array without `items`. It may allow more than the original, which still judges the arguments.
 */
export function modelSchema(root: JsonSchema): JsonSchema {
  let inlined = 0;
  /** A program may have resolved the references itself. They then multiply in the same way. */
  const seen = new Set<JsonSchema>();

  function copy(schema: unknown, refs: readonly string[], depth: number): JsonSchema {
    if (!isJsonObject(schema) || depth > MAX_DEPTH) return {};
    if (refs.length > 0) inlined++;
    else if (seen.has(schema) && ++inlined > MAX_INLINED_NODES) return {};
    seen.add(schema);
    const { $ref, ...siblings } = schema;
    if (typeof $ref === "string") {
      const target = resolveReference(root, $ref);
      const followed = !refs.includes($ref) && inlined < MAX_INLINED_NODES;
      const base = followed ? target : target.type === undefined ? {} : { type: target.type };
      return copy({ ...base, ...siblings }, [...refs, $ref], depth + 1);
    }
    const child = (value: unknown) => copy(value, refs, depth + 1);
    const kept = Object.fromEntries(Object.entries(schema).filter(([key]) => !DROPPED.has(key)));
    const result = mapSubschemas(kept, child);
    // Draft 7 writes a tuple as a list of `items`, which OpenAI refuses.
    if (Array.isArray(kept.items))
      result.items = kept.items.length > 0 ? { anyOf: kept.items.map(child) } : {};
    if ([result.type].flat().includes("array") && !isJsonObject(result.items)) result.items = {};
    return result;
  }

  return asObjectSchema(copy(root, [], 0));
}

/** Local pointers only: a remote reference is never fetched. */
export function resolveReference(root: JsonSchema, ref: string): JsonSchema {
  if (ref !== "#" && !ref.startsWith("#/")) return {};
  return objectOf(pointedAt(root, ref));
}

/** OpenAI and Anthropic refuse `anyOf`, `oneOf` and `allOf` at the root, so their branches are merged. */
function asObjectSchema({ anyOf, oneOf, allOf, ...own }: JsonSchema): JsonSchema {
  const branches = (list: unknown) => objectsIn(list).map(asObjectSchema);
  const parts = [own, ...branches(allOf)];
  const choices = [...branches(anyOf), ...branches(oneOf)];

  const variants = new Map<string, Map<string, JsonSchema>>();
  for (const [name, schema] of [...parts, ...choices].flatMap((part) => [...propertiesOf(part)]))
    variants.set(
      name,
      (variants.get(name) ?? new Map<string, JsonSchema>()).set(JSON.stringify(schema), schema),
    );
  const properties = [...variants].map(([name, distinct]) => {
    const schemas = [...distinct.values()];
    return [name, schemas.length === 1 ? schemas[0] : { anyOf: schemas }];
  });

  const always = requiredOf(choices[0] ?? {}).filter((name) =>
    choices.every((it) => requiredOf(it).includes(name)),
  );
  const required = [...new Set([...parts.flatMap(requiredOf), ...always])];
  const merged: JsonSchema = { ...own, type: "object", properties: Object.fromEntries(properties), required };
  if (required.length === 0 && !Array.isArray(own.required)) delete merged.required;
  return merged;
}

export function propertiesOf(schema: JsonSchema): Map<string, JsonSchema> {
  const entries = Object.entries(objectOf(schema.properties));
  return new Map(entries.map(([name, inner]) => [name, objectOf(inner)]));
}

export function requiredOf(schema: JsonSchema): string[] {
  return Array.isArray(schema.required) ? schema.required.filter((name) => typeof name === "string") : [];
}
