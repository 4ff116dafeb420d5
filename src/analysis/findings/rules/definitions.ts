import { say } from "../../../agent/say.ts";
import { type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { isSystem } from "../../../apis/sent-prompt.ts";
import { breakdownOf } from "../../breakdown.ts";
import { offeredTools } from "../../offered-tools.ts";
import { isForeign } from "../../turn-record.ts";
import { quote, quotePhrase } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { OPEN_TOOLS, reword, withhold } from "../fixes.ts";

// Rules about how the tools are defined.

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
      fixes: [withhold(key), reword(tool)],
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

/** Any tool is a large share of a short prompt, so a minimum size applies as well. */
const ONE_TOOL = { tokens: 500, share: 1 / 3 };
const ALL_TOOLS = { tokens: 5000, share: 1 / 2 };

export const outsizedTools: Rule = (turn) => {
  if (!turn.sent) return [];
  const origin = { setup: turn.setup, foreign: isForeign(turn.message) };
  // The history defines no tool, and counting it is the costly part.
  const preamble = { ...turn.sent, messages: turn.sent.messages.filter(isSystem) };
  const tools = breakdownOf(preamble, origin).shares.filter(({ category }) => category === "tool");
  const sum = tools.reduce((tokens, share) => tokens + share.tokens, 0);
  if (sum < ONE_TOOL.tokens) return [];
  const total =
    (!origin.foreign && turn.message.turn?.estimate?.inputTokens) || breakdownOf(turn.sent, origin).total;
  const exceeds = (tokens: number, limit: typeof ONE_TOOL) =>
    tokens >= Math.max(limit.tokens, total * limit.share);
  const percent = (tokens: number) => Math.min(100, Math.round((100 * tokens) / total));

  const [largest] = tools;
  const tool = offeredTools(turn).find((it) => toolKey(it) === largest?.tool);
  if (largest && tool && exceeds(largest.tokens, ONE_TOOL))
    return {
      severity: "warning",
      standing: true,
      title: say`The definition of ${tool.name} is ${percent(largest.tokens)}% of the prompt`,
      explanation: say`It is about ${largest.tokens} tokens, sent again with every request.`,
      evidence: quote("definition", `${tool.description}\n${JSON.stringify(tool.inputSchema)}`),
      fixes: [reword(tool), withhold(toolKey(tool))],
    };

  if (!exceeds(sum, ALL_TOOLS)) return [];
  return {
    severity: "warning",
    standing: true,
    title: say`Tool definitions are ${percent(sum)}% of the prompt`,
    explanation: say`${tools.length} tools take about ${sum} tokens of every request. Switch off those that the task does not need.`,
    evidence: quote("definition", tools.map((share) => `${share.tool}: ${share.tokens}`).join("\n")),
    fixes: [OPEN_TOOLS],
  };
};
