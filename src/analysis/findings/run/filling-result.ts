import { modelText } from "../../../agent/model-text.ts";
import { say } from "../../../agent/say.ts";
import { estimateTokens } from "../../../agent/tokens.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { editResult } from "../fixes.ts";

const OF_CONTEXT = { tokens: 1000, share: 1 / 4 };
/** A capture seldom tells the context's size, so a large result is also held against the prompt. */
const OF_PROMPT = { tokens: 10_000, share: 1 / 2 };

export const fillingResult: Rule = ({ message: { turn }, results, setup }) =>
  results.flatMap((result) => {
    const text = modelText(result);
    if (text.length < OF_CONTEXT.tokens) return [];
    const tokens = estimateTokens(text);
    const limit = turn?.contextLimit ?? setup?.settings.contextLimit;
    const prompt = ((turn?.usage ?? turn?.estimate)?.inputTokens ?? 0) + tokens;
    const exceeds = (whole: number, least: typeof OF_CONTEXT) =>
      tokens >= Math.max(least.tokens, whole * least.share);
    const percentOf = (whole: number) => Math.round((100 * tokens) / whole);
    const fillsContext = limit && exceeds(limit, OF_CONTEXT);
    if (!fillsContext && !exceeds(prompt, OF_PROMPT)) return [];
    return {
      severity: "warning",
      title: fillsContext
        ? say`The result of ${result.toolName} fills ${percentOf(limit)}% of the context`
        : say`The result of ${result.toolName} fills ${percentOf(prompt)}% of the prompt`,
      explanation: say`It is about ${tokens} tokens, and every later request carries it. Have the tool give less, or cap its results.`,
      evidence: quote("result", text),
      fixes: [editResult(result.toolCallId)],
    };
  });
