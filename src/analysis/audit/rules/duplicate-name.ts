import { say } from "../../../agent/say.ts";
import { toolKey } from "../../../agent/tool.ts";
import { type AuditRule, pointAt } from "../rule.ts";

export const duplicateName: AuditRule = (all) => {
  const firsts = new Map(all.toReversed().map((tool) => [toolKey(tool.definition), tool]));
  return (tool) => {
    if (firsts.get(toolKey(tool.definition)) === tool) return undefined;
    return {
      severity: "error",
      message: say`An earlier tool has the same name, so only one of them can be called.`,
      remedy: say`Give each tool a name of its own.`,
      at: pointAt({ path: "name", text: tool.name }),
    };
  };
};
