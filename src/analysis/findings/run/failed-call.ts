import { clip } from "../../../agent/clip.ts";
import { partsOf } from "../../../agent/message.ts";
import { outputText } from "../../../agent/model-text.ts";
import { say } from "../../../agent/say.ts";
import { isFailedResult } from "../../outcome.ts";
import { resultOf, writtenInput } from "../../turn-record.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { EDIT_REPLY, editResult } from "../fixes.ts";

const QUOTED_LENGTH = 200;

/** A call with a mistake has a finding that says more. */
export const failedCall: Rule = ({ message, results }) =>
  partsOf(message, "tool-call").flatMap((call) => {
    const result = resultOf(results, call);
    if (!result || call.mistake || !isFailedResult(result)) return [];
    return {
      severity: "error",
      title: say`The call of ${call.toolName} ended in an error`,
      explanation: say`Its arguments were: ${clip(writtenInput(call), QUOTED_LENGTH)}`,
      evidence: quote("result", outputText(result.output)),
      fixes: [EDIT_REPLY, editResult(call.toolCallId)],
    };
  });
