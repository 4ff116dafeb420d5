import { partsOf } from "../../../agent/message.ts";
import { outputText } from "../../../agent/model-text.ts";
import { say } from "../../../agent/say.ts";
import { CallLog, isSameCall, type MadeCall } from "../../call-log.ts";
import { resultOf, writtenInput } from "../../turn-record.ts";
import { quote } from "../evidence.ts";
import type { Observation, Rule } from "../finding.ts";
import { editResult, reword } from "../fixes.ts";

/** Calling again after something else happened is normal, unless the result is the same once more. */
export const repeatedCall: Rule = ({ run, message, results }) => {
  const own = new CallLog();
  let repeats: (MadeCall & { times: number })[] = [];
  for (const call of partsOf(message, "tool-call")) {
    const result = resultOf(results, call);
    const [inRun, inTurn] = [run.find(call), own.find(call)];
    const twin = (inTurn ?? inRun)?.latest;
    const sameResult = result && twin?.result && outputText(twin.result.output) === outputText(result.output);
    if (twin && (twin === (own.last ?? run.last) || sameResult)) {
      const times = (inRun?.times ?? 0) + (inTurn?.times ?? 0) + 1;
      repeats = [...repeats.filter((other) => !isSameCall(other.call, call)), { call, result, times }];
    }
    own.add({ call, result });
  }
  return repeats.map(({ call, result, times }): Observation => ({
    severity: "warning",
    title: say`The same call of ${call.toolName} was made ${times} times`,
    explanation: say`A model repeats a call when it cannot find its answer in the result, or cannot tell that the call worked.`,
    evidence: quote("call", `${call.toolName} ${writtenInput(call)}`),
    fixes: [
      ...(result ? [editResult(call.toolCallId)] : []),
      reword({ name: call.toolName, server: call.server }),
    ],
  }));
};
