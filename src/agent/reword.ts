import { objectOf, stringOf } from "./fields.ts";
import { isJsonObject, type JsonSchema } from "./json.ts";
import type { ToolDefinition } from "./tool.ts";

export interface ParameterWording {
  description?: string;
  /** The values to choose from; for a list, those of its items. Empty means any. */
  enum?: (string | number)[];
}

/** What a model reads in place of a tool's own words. Calls are still stored and run under the tool's own name. */
export interface Wording {
  name?: string;
  description?: string;
  /** By path, such as `city` or `entities.name`. */
  parameters?: Record<string, ParameterWording>;
}

export function changesWords({ name, description, parameters }: Wording = {}): boolean {
  return (name ?? description ?? parameters) !== undefined;
}

export function reworded<Worded extends ToolDefinition>(tool: Worded, wording: Wording = {}): Worded {
  const { name, description = tool.description, parameters } = wording;
  const inputSchema = parameters
    ? mapParameters(tool.inputSchema, (schema, path) =>
        Object.hasOwn(parameters, path) ? rewordedParameter(schema, parameters[path]!) : schema,
      )
    : tool.inputSchema;
  return { ...tool, description, inputSchema, ...(name && name !== tool.name && { renamed: name }) };
}

type OwnWording = Required<ParameterWording> & { isNumeric: boolean };

/** A tool's own wording of each of its parameters, nested ones included, by path. */
export function parameterWordings({ inputSchema }: ToolDefinition): Map<string, OwnWording> {
  const wordings = new Map<string, OwnWording>();
  mapParameters(inputSchema, (schema, path) => {
    const { enum: choices, type } = objectOf(schema.items ?? schema);
    wordings.set(path, {
      description: stringOf(schema.description) ?? "",
      enum: Array.isArray(choices)
        ? choices.filter((it) => typeof it === "string" || typeof it === "number")
        : [],
      isNumeric: type === "number" || type === "integer",
    });
    return schema;
  });
  return wordings;
}

function rewordedParameter(schema: JsonSchema, wording: ParameterWording): JsonSchema {
  const { description, enum: choices } = wording;
  const described = description === undefined ? schema : { ...schema, description };
  if (!choices) return described;
  const limited = ({ enum: _own, ...rest }: JsonSchema) =>
    choices.length > 0 ? { ...rest, enum: choices } : rest;
  return isJsonObject(schema.items) ? { ...described, items: limited(schema.items) } : limited(described);
}

/** A copy of a schema with each parameter changed, the outer ones first. */
function mapParameters(
  schema: JsonSchema,
  change: (parameter: JsonSchema, path: string) => JsonSchema,
  prefix = "",
): JsonSchema {
  const { properties, items } = schema;
  const changed = Object.entries(objectOf(properties)).map(([name, inner]) => [
    name,
    isJsonObject(inner) ? mapParameters(change(inner, prefix + name), change, `${prefix}${name}.`) : inner,
  ]);
  return {
    ...schema,
    ...(isJsonObject(properties) && { properties: Object.fromEntries(changed) }),
    ...(isJsonObject(items) && { items: mapParameters(items, change, prefix) }),
  };
}
