import { say } from "../../../agent/say.ts";
import { LOOKAROUND, PARAMETER_NAME, UNANCHORED } from "../../../apis/plainer-schemas.ts";
import { type AuditRule, type Fault, pointAtJson } from "../rule.ts";
import type { SchemaNode } from "../subject.ts";

interface Refusal extends Omit<Fault, "at"> {
  isIn(node: SchemaNode): boolean;
}

/** `$schema` and `additionalProperties` are not here, though Gemini refuses them: the official SDKs write them unasked. */
const REFUSALS: Refusal[] = [
  {
    isIn: ({ parent, schema }) => !parent && ["anyOf", "oneOf", "allOf"].some((keyword) => keyword in schema),
    severity: "warning",
    message: say`OpenAI and Anthropic refuse anyOf, oneOf and allOf at the top of a schema.`,
    remedy: say`Write one object with all the properties, or split the tool.`,
  },
  {
    isIn: ({ schema }) => [schema.type].flat().includes("array") && !schema.items,
    severity: "warning",
    message: say`OpenAI and Gemini refuse an array without "items".`,
    remedy: say`Say what it holds, such as "items": {"type": "string"}.`,
  },
  {
    isIn: ({ schema }) => Array.isArray(schema.items),
    severity: "warning",
    message: say`OpenAI refuses a list of schemas as "items".`,
    remedy: say`Give one schema for all items, or use an object with named fields.`,
  },
  {
    isIn: ({ name, parent }) => name !== undefined && !parent?.parent && !PARAMETER_NAME.test(name),
    severity: "warning",
    message: say`Anthropic and Gemini refuse this parameter's name.`,
    remedy: say`Use at most 64 letters, digits, _ and -.`,
  },
  {
    isIn: ({ schema }) =>
      Array.isArray(schema.enum) && (schema.enum.length === 0 || schema.enum.includes("")),
    severity: "warning",
    message: say`Gemini refuses an "enum" that is empty or holds an empty string.`,
    remedy: say`List only real values, and make the parameter optional.`,
  },
  {
    // zod writes such a pattern beside a format, which is not the author's doing.
    isIn: ({ schema }) =>
      typeof schema.pattern === "string" && !schema.format && LOOKAROUND.test(schema.pattern),
    severity: "warning",
    message: say`OpenAI refuses a "pattern" with a lookaround or a backreference.`,
    remedy: say`Write a simpler pattern, and check the rest in the tool.`,
  },
  {
    isIn: ({ schema }) => typeof schema.pattern === "string" && UNANCHORED.test(schema.pattern),
    severity: "note",
    message: say`llama.cpp refuses a "pattern" that is not anchored.`,
    remedy: say`Start it with ^ and end it with $.`,
  },
  {
    isIn: ({ schema }) => "$ref" in schema,
    severity: "note",
    message: say`Gemini refuses "$ref", unless the client resolves it first.`,
    remedy: say`Write the schema out in its place.`,
  },
];

export const refusedSchema: AuditRule = () => (tool) =>
  REFUSALS.flatMap(({ isIn, ...fault }) => {
    const node = tool.nodes.find(isIn);
    return node ? { ...fault, at: pointAtJson(node.path, node.schema) } : [];
  });
