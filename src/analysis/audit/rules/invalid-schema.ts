import { isTooDeep, MAX_DEPTH } from "../../../agent/json.ts";
import { say } from "../../../agent/say.ts";
import { firstSchemaProblem } from "../../../agent/schema-problem.ts";
import { type AuditRule, pointAtJson, short } from "../rule.ts";

export const invalidSchema: AuditRule = () => (tool) => {
  const { inputSchema } = tool.definition;
  if (isTooDeep(inputSchema))
    return {
      severity: "error",
      message: say`The schema is nested more than ${MAX_DEPTH} levels deep.`,
      remedy: say`Make it flatter.`,
    };
  const problem = firstSchemaProblem(inputSchema);
  return (
    problem && {
      severity: "error",
      message: say`The schema is not valid, so clients and providers may refuse the tool.`,
      remedy: problem.message,
      at: pointAtJson(["inputSchema", ...problem.path.map(short)].join("."), problem.value),
    }
  );
};
