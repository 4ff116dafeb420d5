import { sortedJson } from "../../../agent/json.ts";
import { partsOf, type ToolCallPart } from "../../../agent/message.ts";
import { outputText } from "../../../agent/model-text.ts";
import { say } from "../../../agent/say.ts";
import { currentRun, resultOf, resultsAfter, writtenInput } from "../../turn-record.ts";
import { quote } from "../evidence.ts";
import type { Observation, Rule } from "../finding.ts";
import { editResult, reword } from "../fixes.ts";

/** Calling again after something else happened is normal, unless the result is the same once more. */
export const repeatedCall: Rule = ({ history, message, results }) => {
  const run = currentRun(history);
  const made = run.flatMap((earlier, at) =>
    partsOf(earlier, "tool-call").map((call) => ({ call, result: resultOf(resultsAfter(run, at), call) })),
  );
  const found = new Map<string, Observation>();
  for (const call of partsOf(message, "tool-call")) {
    const result = resultOf(results, call);
    const key = identity(call);
    const twins = made.filter(
      (other) => other.call.toolName === call.toolName && identity(other.call) === key,
    );
    const last = twins.at(-1);
    const sameResult = result && last?.result && outputText(last.result.output) === outputText(result.output);
    if (last && (last === made.at(-1) || sameResult)) {
      found.set(key, {
        severity: "warning",
        title: say`The same call of ${call.toolName} was made ${twins.length + 1} times`,
        explanation: say`A model repeats a call when it cannot find its answer in the result, or cannot tell that the call worked.`,
        evidence: quote("call", `${call.toolName} ${writtenInput(call)}`),
        fixes: [
          ...(result ? [editResult(call.toolCallId)] : []),
          reword({ name: call.toolName, server: call.server }),
        ],
      });
    }
    made.push({ call, result });
  }
  return [...found.values()];
};

function identity({ server, toolName, input }: ToolCallPart): string {
  return sortedJson([server, toolName, input]);
}
