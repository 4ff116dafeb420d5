import { say } from "../../../agent/say.ts";
import { type AuditRule, listOf, pointAtJson } from "../rule.ts";
import { isOffered } from "../subject.ts";

const TYPING = ["type", "enum", "const", "$ref", "anyOf", "oneOf", "allOf"];

export const untypedParameter: AuditRule = () => (tool) => {
  const untyped = tool.parameters.filter(
    (parameter) => isOffered(parameter) && !TYPING.some((keyword) => keyword in parameter.schema),
  );
  const [first] = untyped;
  return (
    first && {
      severity: "warning",
      message: say`No type is given for ${listOf(untyped.map(({ name }) => name))}, so a model has to guess the form.`,
      remedy: say`Give each parameter a "type", such as "string" or "integer".`,
      at: pointAtJson(first.path, first.schema),
    }
  );
};
