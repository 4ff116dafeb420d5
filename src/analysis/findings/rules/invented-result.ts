import { partsOf, textOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { offeredTools } from "../../offered-tools.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { EDIT_REPLY, RUN_AGAIN, USE_NATIVE } from "../fixes.ts";

/** How results are introduced by us, by Cline, by ReAct prompts and by chat templates. */
const RESULT_HEADER =
  /^[ \t]{0,8}(?:\[[\w.-]{1,64}(?: for [^\n]{0,200})?\] Result:|Observation ?[:：]|<(?:tool_response|tool_result|function_results?|observation)>)/im;

/** Straight after a call, a looser sign is enough. */
const AFTER_CALL =
  /^(?:\W{0,4}(?:(?:tool )?(?:result|output|response)|结果)\W{0,4}[:：>]|[{[]|<attempt_completion)/i;

export const inventedResult: Rule = (turn) => {
  const { message, run } = turn;
  const called = partsOf(message, "tool-call").length > 0;
  const dropped = called ? (message.turn?.droppedText ?? "") : "";
  if (RESULT_HEADER.test(dropped) || AFTER_CALL.test(dropped))
    return {
      severity: "warning",
      title: say`The model invented a result`,
      explanation: say`It went on past its call as if the tool had answered. That text was dropped, and the model got the real result.`,
      evidence: quote("reply", dropped),
      fixes: [USE_NATIVE],
    };

  // Once a tool has answered, such text may be a quotation.
  if (offeredTools(turn).length === 0 || run.hasResults) return [];
  const text = textOf(message);
  const at = text.search(RESULT_HEADER);
  if (at < 0 || text.slice(0, at).split("```").length % 2 === 0) return [];
  return {
    severity: "error",
    title: say`The model invented a result`,
    explanation: say`No tool had answered when it wrote this, so whatever rests on it is made up.`,
    evidence: quote("reply", text, at),
    fixes: [RUN_AGAIN, EDIT_REPLY],
  };
};
