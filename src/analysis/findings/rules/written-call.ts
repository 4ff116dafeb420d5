import { partsOf, type ToolCallPart } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { callsInText } from "../../../protocols/catalogue.ts";
import { findWrittenCalls, type WrittenCall } from "../../../protocols/dialects/find-written-calls.ts";
import { offeredTools } from "../../offered-tools.ts";
import { replyText, type TurnRecord } from "../../turn-record.ts";
import { quote } from "../evidence.ts";
import type { Observation, Rule } from "../finding.ts";
import { BE_LENIENT, EDIT_REPLY, RUN_AGAIN, USE_NATIVE, USE_XML } from "../fixes.ts";

/** The calls that a turn which made none spelled out in its prose. */
export function callsInProse(turn: TurnRecord): ToolCallPart[] {
  if (partsOf(turn.message, "tool-call").length > 0) return [];
  return findWrittenCalls(replyText(turn.message), offeredTools(turn))
    .filter(
      ({ place, dialect, call }) => (place === "prose" || dialect === "bare-json") && !turn.run.has(call),
    )
    .map(({ call }) => call);
}

/** A turn that made no call, but spelled one out where calls are not read. */
export const writtenCall: Rule = (turn) => {
  const { message, run } = turn;
  const tools = offeredTools(turn);
  const ended = (message.turn?.finishReason ?? "stop") === "stop";
  if (!ended || tools.length === 0 || partsOf(message, "tool-call").length > 0) return [];

  // A model that tells of a call it has made is not trying to make it again.
  const isNew = ({ call }: WrittenCall) => !run.has(call);

  const reply = replyText(message);
  const inReply = findWrittenCalls(reply, tools).findLast((it) => isNew(it) && !isInlineCode(it, reply));
  if (inReply)
    return { ...explainWritten(inReply, turn), evidence: quote("reply", reply, inReply.start, inReply.end) };

  const reasoning = partsOf(message, "reasoning")
    .map(({ text }) => text)
    .join("\n");
  const thought = findWrittenCalls(reasoning, tools).findLast(isNew);
  if (!thought) return [];
  const evidence = quote("reasoning", reasoning, thought.start, thought.end);
  return { ...explainWritten({ ...thought, place: "thinking" }, turn), evidence };
};

function isInlineCode({ place, start }: WrittenCall, text: string): boolean {
  return place === "code" && /(^|[^`])``? ?$/.test(text.slice(Math.max(0, start - 4), start));
}

function explainWritten(
  { place, dialect, call }: WrittenCall,
  { message, setup }: TurnRecord,
): Omit<Observation, "evidence"> {
  const name = call.toolName;
  const xml = callsInText(message.turn);
  if (place === "thinking")
    return {
      severity: "error",
      title: say`The call of ${name} was left inside the reasoning`,
      explanation: say`The model wrote the call before it had closed its thinking, and nothing in there is run.`,
      fixes: [RUN_AGAIN, xml ? USE_NATIVE : USE_XML, EDIT_REPLY],
    };
  if (place === "code")
    return {
      severity: "warning",
      title: say`The call of ${name} was left inside a code fence`,
      explanation: say`A call in a code block may be only an example, so it was not run.`,
      fixes: [...(xml ? [setup?.settings.strict ? BE_LENIENT : USE_NATIVE] : [USE_XML]), EDIT_REPLY],
    };
  if (xml)
    return {
      severity: "error",
      title: say`The call of ${name} was in another dialect`,
      explanation: say`The model wrote it in the ${dialect} dialect and not as the instructions describe, so it was not run.`,
      fixes: [USE_NATIVE, EDIT_REPLY],
    };
  return {
    severity: "error",
    title: say`The call of ${name} was written as text`,
    explanation: say`The model wrote it into its answer in the ${dialect} dialect, and the server did not turn that into a function call. XML mode reads such calls itself.`,
    fixes: [USE_XML, EDIT_REPLY],
  };
}
