import { partsOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { promptTokens } from "../../breakdown.ts";
import { quote, quotePhrase } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { CHOOSE_MODEL, USE_XML } from "../fixes.ts";

const TEMPLATE_FIXES = [USE_XML, CHOOSE_MODEL];

export const droppedTools: Rule = ({ message, sent, templated }) => {
  if (!sent?.tools.length || sent.toolChoice === "none") return [];

  if (templated !== undefined) {
    // A name alone may come from the history, so the description has to be there too.
    const opening = (description: string) => /[\w ]{8,40}/.exec(description)?.[0] ?? "";
    const kept = sent.tools.some(
      ({ name, description }) => templated.includes(name) && templated.includes(opening(description)),
    );
    if (kept) return [];
    return {
      severity: "error",
      standing: true,
      title: say`The chat template drops the tools`,
      explanation: say`The request has tools, but the prompt that the server makes of it describes none. This model can only learn of them in XML mode, or with another template.`,
      evidence: quote("request", templated),
      fixes: TEMPLATE_FIXES,
    };
  }

  // Only llama-server reports its speed, and its count of the prompt is exact.
  const usage = message.turn?.usage;
  if (usage?.prefillTokensPerSecond === undefined || partsOf(message, "tool-call").length > 0) return [];
  const { text, tools } = promptTokens(sent);
  const rest = text - tools;
  if (tools < rest || usage.inputTokens > rest + tools / 3) return [];
  return {
    severity: "warning",
    standing: true,
    title: say`The chat template probably drops the tools`,
    explanation: say`The tools alone are about ${tools} tokens, but the server counted ${usage.inputTokens} for the whole prompt. The templated prompt, under Request, settles it.`,
    evidence: quotePhrase("usage", `"prompt_tokens": ${usage.inputTokens}`, String(usage.inputTokens)),
    fixes: TEMPLATE_FIXES,
  };
};
