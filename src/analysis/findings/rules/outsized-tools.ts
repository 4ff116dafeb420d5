import { say } from "../../../agent/say.ts";
import { toolKey } from "../../../agent/tool.ts";
import { isSystem } from "../../../apis/sent-prompt.ts";
import { breakdownOf } from "../../breakdown.ts";
import { offeredTools } from "../../offered-tools.ts";
import { isForeign } from "../../turn-record.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { OPEN_TOOLS, reword, withhold } from "../fixes.ts";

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
      fixes: [reword(tool), withhold(tool)],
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
