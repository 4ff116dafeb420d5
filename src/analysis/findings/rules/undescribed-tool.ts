import { say } from "../../../agent/say.ts";
import { offeredTools } from "../../offered-tools.ts";
import { quotePhrase } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { reword } from "../fixes.ts";

export const undescribedTool: Rule = (turn) => {
  const bare = offeredTools(turn).filter((tool) => !tool.description.trim());
  const [first] = bare;
  if (!first) return [];
  const definition = JSON.stringify({ name: first.name, description: "", parameters: first.inputSchema });
  return {
    severity: "warning",
    standing: true,
    title:
      bare.length === 1
        ? say`The tool ${first.name} has no description`
        : say`${bare.length} tools have no description`,
    explanation: say`A model picks a tool by its description. Without one, it has only the name to go on.`,
    evidence: quotePhrase("definition", definition, '"description":""'),
    fixes: bare.slice(0, 4).map(reword),
  };
};
