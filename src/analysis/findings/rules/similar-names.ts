import { say } from "../../../agent/say.ts";
import { type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { offeredTools } from "../../offered-tools.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { reword, withhold } from "../fixes.ts";

export const similarNames: Rule = (turn) => {
  const byStem = new Map<string, ToolDefinition>();
  return offeredTools(turn).flatMap((tool) => {
    const twin = byStem.get(stemOf(tool.name));
    byStem.set(stemOf(tool.name), twin ?? tool);
    if (!twin) return [];
    const key = toolKey(tool);
    return {
      severity: "warning",
      standing: true,
      title: say`The names ${toolKey(twin)} and ${key} are nearly the same`,
      explanation: say`Models mix up such tools. Keep one, or say in each description when to use which.`,
      evidence: quote("definition", `${toolKey(twin)}\n${key}`),
      fixes: [withhold(tool), reword(tool)],
    };
  });
};

/** Case, separators, word order, plurals and a version at the end do not tell two names apart. */
function stemOf(name: string): string {
  const words = name
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/[\s_.-]v\d+$|(?<=[a-z])2$/, "")
    .split(/[\s_./-]+/);
  // With "to" or "from", the order is the meaning: json_to_csv is not csv_to_json.
  const ordered = words.includes("to") || words.includes("from") ? words : words.toSorted();
  return ordered.map((word) => word.replace(/(?<=\w\w[^s])s$/, "")).join("");
}
