import { clip } from "../../../agent/clip.ts";
import { partsOf } from "../../../agent/message.ts";
import { outputText } from "../../../agent/model-text.ts";
import { say } from "../../../agent/say.ts";
import { isFailedResult } from "../../outcome.ts";
import { isForeign, resultOf, writtenInput } from "../../turn-record.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { EDIT_REPLY, editResult } from "../fixes.ts";

const QUOTED_LENGTH = 200;
/** How Node, Python and the agent SDKs begin the text of a failure. */
const ERROR_START =
  /^\s*(?:\w{0,40}(?:Error|Exception)(?::| executing\b)|(?:error|ERROR|ENOENT|EACCES|EPERM|EISDIR|ENOTDIR|EEXIST):|Traceback \(most|An error occurred\b|错误[:：])/;

/** A call with a mistake has a finding that says more. */
export const failedCall: Rule = ({ message, results }) =>
  partsOf(message, "tool-call").flatMap((call) => {
    const result = resultOf(results, call);
    if (!result || call.mistake) return [];
    const isMarked = isFailedResult(result);
    // Chat Completions and Responses cannot mark a failure, so another agent's shows only in its words.
    const seemsFailed = () =>
      isForeign(message) && !result.isError && ERROR_START.test(outputText(result.output));
    if (!isMarked && !seemsFailed()) return [];
    return {
      severity: isMarked ? "error" : "warning",
      title: isMarked
        ? say`The call of ${call.toolName} ended in an error`
        : say`The result of ${call.toolName} looks like an error`,
      explanation: say`Its arguments were: ${clip(writtenInput(call), QUOTED_LENGTH)}`,
      evidence: quote("result", outputText(result.output)),
      fixes: [EDIT_REPLY, editResult(call.toolCallId)],
    };
  });
