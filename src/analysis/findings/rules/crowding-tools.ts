import { say } from "../../../agent/say.ts";
import { isSystem } from "../../../apis/sent-prompt.ts";
import { breakdownOf } from "../../breakdown.ts";
import { isForeign } from "../../turn-record.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { OPEN_TOOLS } from "../fixes.ts";

/** Any tools are a large share of a short prompt, so a minimum size applies as well. */
const LIMIT = { tokens: 5000, share: 1 / 2 };

/** The audit judges each definition's size. What they take together depends on the prompt, which it does not know. */
export const crowdingTools: Rule = (turn) => {
  if (!turn.sent) return [];
  const origin = { setup: turn.setup, foreign: isForeign(turn.message) };
  // The history defines no tool, and counting it is the costly part.
  const preamble = { ...turn.sent, messages: turn.sent.messages.filter(isSystem) };
  const tools = breakdownOf(preamble, origin).shares.filter(({ category }) => category === "tool");
  const sum = tools.reduce((tokens, share) => tokens + share.tokens, 0);
  if (sum < LIMIT.tokens) return [];
  const total =
    (!origin.foreign && turn.message.turn?.estimate?.inputTokens) || breakdownOf(turn.sent, origin).total;
  if (sum < total * LIMIT.share) return [];
  return {
    severity: "warning",
    standing: true,
    aboutDefinitions: true,
    title: say`Tool definitions are ${Math.min(100, Math.round((100 * sum) / total))}% of the prompt`,
    explanation: say`${tools.length} tools take about ${sum} tokens of every request. Switch off those that the task does not need.`,
    evidence: quote("definition", tools.map((share) => `${share.tool}: ${share.tokens}`).join("\n")),
    fixes: [OPEN_TOOLS],
  };
};
