import type { JsonSchema } from "../../src/agent/json.ts";

/** The parts of a Valibot schema that the snapshot's uses. */
interface Node {
  type: string;
  entries?: Record<string, Node>;
  options?: Node[];
  wrapped?: Node;
  item?: Node;
  value?: Node;
  literal?: unknown;
  pipe?: { type: string; description?: string; requirement?: number }[];
}

/** The JSON Schema that accepts what a Valibot schema does. Those in `named` go under `$defs`. */
export function jsonSchemaOf(root: object, named: Record<string, object>): JsonSchema {
  const names = new Map(Object.entries(named).map(([name, node]) => [node, name]));
  const refer = (node: Node): JsonSchema =>
    names.has(node) ? { $ref: `#/$defs/${names.get(node)}` } : convert(node);

  function convert(node: Node): JsonSchema {
    const schema = shapeOf(node);
    for (const { type, description, requirement } of node.pipe ?? []) {
      if (type === "description") schema.description = description;
      if (type === "non_empty") schema.minLength = 1;
      if (type === "min_value") schema.minimum = requirement;
      if (type === "max_value") schema.maximum = requirement;
    }
    return schema;
  }

  function shapeOf({ type, entries = {}, options = [], wrapped, item, value, literal }: Node): JsonSchema {
    switch (type) {
      case "string":
      case "number":
      case "boolean":
        return { type };
      case "unknown":
        return {};
      case "custom":
        return { type: "object", ...(value && { additionalProperties: refer(value) }) };
      case "literal":
        return { const: literal };
      case "picklist":
        return { enum: options };
      case "optional":
        return refer(wrapped!);
      case "nullable":
        return { anyOf: [refer(wrapped!), { type: "null" }] };
      case "union":
      case "variant":
        return { anyOf: options.map(refer) };
      case "array":
        return { type, items: refer(item!) };
      case "object": {
        const fields = Object.entries(entries);
        const required = fields.filter(([, field]) => field.type !== "optional").map(([key]) => key);
        const properties = Object.fromEntries(fields.map(([key, field]) => [key, refer(field)]));
        return { type, ...(required.length > 0 && { required }), properties };
      }
      default:
        throw new Error(`There is no JSON Schema for Valibot's ${type} yet.`);
    }
  }

  const $defs = Object.fromEntries([...names].map(([node, name]) => [name, convert(node as Node)]));
  return { ...convert(root as Node), $defs };
}
