import { type MistakeKind, partsOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { callsInText } from "../../../protocols/catalogue.ts";
import { mistakeOf, toolOf } from "../../offered-tools.ts";
import { isForeign, writtenInput } from "../../turn-record.ts";
import { quoteParameter } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { BE_LENIENT, EDIT_REPLY, reword, USE_NATIVE } from "../fixes.ts";

/** Unknown tools and parameters have rules of their own. */
const MISTAKE_TITLES: Partial<Record<MistakeKind, (tool: string, parameter: string) => string>> = {
  "missing-parameter": (tool, parameter) => say`The call of ${tool} lacks the argument ${parameter}`,
  "wrong-type": (tool, parameter) => say`The call of ${tool} has the wrong type for ${parameter}`,
  "invalid-value": (tool, parameter) => say`The call of ${tool} has a value that ${parameter} does not allow`,
  "unreadable-arguments": (tool) => say`The arguments of ${tool} could not be read`,
  "other-dialect": (tool) => say`The call of ${tool} was in another dialect`,
  "cut-off": (tool) => say`The reply ended in the middle of the call of ${tool}`,
};

const FORGIVABLE: MistakeKind[] = ["wrong-type", "unreadable-arguments", "other-dialect"];

export const badArguments: Rule = (turn) =>
  partsOf(turn.message, "tool-call").flatMap((call) => {
    const mistake = mistakeOf(turn, call);
    const title = mistake && MISTAKE_TITLES[mistake.kind];
    // After a limit, a stop or a failure, the broken call is not the model's doing.
    const interrupted = mistake?.kind === "cut-off" && turn.message.turn?.finishReason !== "stop";
    if (!title || interrupted) return [];
    const tool = toolOf(turn, call);
    const inForm = mistake.kind === "other-dialect" || mistake.kind === "cut-off";
    const written = (inForm && turn.message.turn?.rawText) || `${call.toolName} ${writtenInput(call)}`;
    return {
      severity: "error",
      title: title(call.toolName, mistake.parameter ?? "arguments"),
      explanation:
        call.mistake && !isForeign(turn.message)
          ? say`In place of a result, the model was told: ${mistake.message}`
          : say`It does not fit the tool's schema. Our own check would say: ${mistake.message}`,
      evidence: quoteParameter(written, mistake.kind === "missing-parameter" ? undefined : mistake.parameter),
      fixes: [
        ...(turn.setup?.settings.strict && FORGIVABLE.includes(mistake.kind) ? [BE_LENIENT] : []),
        ...(inForm && callsInText(turn.message.turn) ? [USE_NATIVE] : []),
        EDIT_REPLY,
        ...(tool && !inForm ? [reword(tool)] : []),
      ],
    };
  });
