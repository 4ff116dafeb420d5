import { objectOf } from "../../../agent/fields.ts";
import { say } from "../../../agent/say.ts";
import { requiredOf } from "../../../protocols/model-schema.ts";
import { type AuditRule, listOf, pointAtJson } from "../rule.ts";

export const unknownRequired: AuditRule = () => (tool) =>
  tool.nodes.flatMap(({ path, schema }) => {
    const unknown = requiredOf(schema).filter((name) => !Object.hasOwn(objectOf(schema.properties), name));
    if (unknown.length === 0) return [];
    return {
      severity: "error",
      message: say`"required" names ${listOf(unknown)}, but no property is called that.`,
      remedy: say`Add it to "properties", or take it out of "required".`,
      at: pointAtJson(`${path}.required`, schema.required),
    };
  });
