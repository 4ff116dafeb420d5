import { type Message, partsOf, textOf } from "../../../agent/message.ts";
import { outputText } from "../../../agent/model-text.ts";
import { say } from "../../../agent/say.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { OPEN_SETTINGS } from "../fixes.ts";

export const compactedHistory: Rule = (turn) => {
  const compaction = turn.message.turn?.compaction;
  if (!compaction) return [];
  const { history } = turn;
  const { keepFromId, shortenBeforeId, tokensBefore, tokensAfter } = compaction;
  const boundary = history.findIndex(({ id }) => id === (keepFromId ?? shortenBeforeId));
  const lost = history.slice(0, Math.max(0, boundary)).filter(({ role }) => keepFromId || role === "tool");
  return {
    severity: "note",
    title: say`The history was compacted`,
    explanation: keepFromId
      ? say`To fit the context, the prompt went from ${tokensBefore} to ${tokensAfter} tokens. The model no longer sees the messages between the task and this text.`
      : say`To fit the context, the prompt went from ${tokensBefore} to ${tokensAfter} tokens. The model sees this result and the older ones shortened.`,
    evidence: quote("request", lost.map(contentOf).findLast(Boolean) ?? `${tokensBefore} → ${tokensAfter}`),
    fixes: [OPEN_SETTINGS],
  };
};

function contentOf(message: Message): string {
  const [result] = partsOf(message, "tool-result");
  return result ? outputText(result.output) : textOf(message);
}
