import { objectOf } from "../../../agent/fields.ts";
import { say } from "../../../agent/say.ts";
import { requiredOf } from "../../../protocols/model-schema.ts";
import { type AuditRule, listOf, pointAt } from "../rule.ts";
import type { SchemaNode } from "../subject.ts";

/** A schema under one of these speaks of the same object as its parent. */
const SAME_OBJECT = new Set<unknown>([
  "anyOf",
  "oneOf",
  "allOf",
  "not",
  "if",
  "then",
  "else",
  "dependentSchemas",
]);

const ownerOf = (node: SchemaNode): SchemaNode =>
  node.parent && SAME_OBJECT.has(node.keyword) ? ownerOf(node.parent) : node;

export const unknownRequired: AuditRule = () => (tool) => {
  const declared = new Map<SchemaNode, Set<string>>();
  /** Objects that get further properties from elsewhere. */
  const open = new Set<SchemaNode>();
  for (const node of tool.nodes) {
    const { properties, $ref, patternProperties, additionalProperties } = node.schema;
    const owner = ownerOf(node);
    const names = declared.get(owner) ?? new Set();
    for (const name of Object.keys(objectOf(properties))) names.add(name);
    declared.set(owner, names);
    if ($ref || patternProperties || (additionalProperties && !properties)) open.add(owner);
  }

  return tool.nodes.flatMap((node) => {
    const owner = ownerOf(node);
    const unknown = requiredOf(node.schema).filter((name) => !declared.get(owner)?.has(name));
    if (unknown.length === 0 || open.has(owner)) return [];
    const [text, culprit] = [JSON.stringify(node.schema.required), JSON.stringify(unknown[0])];
    const start = text.indexOf(culprit);
    return {
      severity: "error",
      message: say`"required" names ${listOf(unknown)}, but no property is called that.`,
      remedy: say`Add it to "properties", or take it out of "required".`,
      at: pointAt({ path: `${node.path}.required`, text }, start, start + culprit.length),
    };
  });
};
