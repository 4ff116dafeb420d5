import { outputText } from "../../../agent/model-text.ts";
import { say } from "../../../agent/say.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { editResult, rerun } from "../fixes.ts";

/** Reported on the turn that made the call, because only running that turn again gets the whole result. */
export const cappedResult: Rule = ({ results }) =>
  results.flatMap(({ output, cappedAt, toolName, toolCallId }) => {
    const whole = outputText(output);
    if (cappedAt === undefined || whole.length <= cappedAt) return [];
    return {
      severity: "warning",
      title: say`The result of ${toolName} was capped`,
      explanation: say`The model got the first ${cappedAt} of ${whole.length} characters. The marked text is where the missing part begins.`,
      evidence: quote("result", whole, cappedAt, Math.min(whole.length, cappedAt + 120)),
      fixes: [
        rerun(say`Retry with the whole result`, { resultLimit: Math.ceil(whole.length / 1000) * 1000 }),
        editResult(toolCallId),
      ],
    };
  });
