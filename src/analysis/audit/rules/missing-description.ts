import { say } from "../../../agent/say.ts";
import { type AuditRule, pointAt } from "../rule.ts";

export const missingDescription: AuditRule = () => (tool) => {
  if (tool.description.text.trim()) return undefined;
  return {
    severity: "warning",
    message: say`The tool has no description, so a model has only its name to go on.`,
    remedy: say`Say what it does, when to use it and what it returns.`,
    at: pointAt(tool.description),
  };
};
