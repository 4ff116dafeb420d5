import { type Message, partsOf, textOf } from "../../../agent/message.ts";
import { outputText } from "../../../agent/model-text.ts";
import { say } from "../../../agent/say.ts";
import { promptTokens } from "../../breakdown.ts";
import { writtenInput } from "../../turn-record.ts";
import { quote, quotePhrase } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { editResult, OPEN_SETTINGS, rerun } from "../fixes.ts";

// Rules about text that was lost to a limit.

const LEAST_NEW_LIMIT = 1024;

export const cutOff: Rule = ({ message, setup, sent }) => {
  if (message.turn?.finishReason !== "max-tokens") return [];
  const { rawText, usage, estimate } = message.turn;
  const call = partsOf(message, "tool-call").at(-1);
  const reply = rawText || (call ? writtenInput(call) : textOf(message));
  const text = reply || (partsOf(message, "reasoning").at(-1)?.text ?? "");

  const limit = setup?.settings.sampling.maxTokens ?? sent?.sampling.maxTokens;
  const maxTokens = Math.max(LEAST_NEW_LIMIT, 4 * (limit ?? (usage ?? estimate)?.outputTokens ?? 0));
  return {
    severity: "error",
    title: reply
      ? say`The output was cut off by the token limit`
      : say`The token limit was spent on reasoning`,
    explanation: limit
      ? say`The request allowed ${limit} tokens of output, and the model had not finished.`
      : say`The request set no limit, so the server's own limit or a full context ended the reply.`,
    evidence: quote(reply ? "reply" : "reasoning", text, Math.max(0, text.length - 24)),
    fixes: [rerun(say`Retry with a limit of ${maxTokens}`, { sampling: { maxTokens } }), OPEN_SETTINGS],
  };
};

/** A count under half of ours shows a cut, as tokenizers differ by less. Small prompts are never cut. */
const TELLING_SHARE = 0.5;
const TELLING_GAP = 1500;
const SUSPECT_SHARE = 0.8;

export const truncatedPrompt: Rule = ({ message, sent }) => {
  const reported = message.turn?.usage?.inputTokens;
  const estimate = message.turn?.estimate?.inputTokens;
  // The stored estimate settles most turns without counting their whole history again.
  if (!reported || (estimate !== undefined && reported >= estimate * SUSPECT_SHARE)) return [];
  const ours = sent ? promptTokens(sent).text : estimate;
  if (!ours) return [];
  // A server that cuts a prompt fills its context, which is nearly always a power of two.
  const context = 2 ** Math.round(Math.log2(reported));
  const atContext = context >= 2048 && Math.abs(context - reported) <= 8;
  const far = reported < ours * TELLING_SHARE && ours - reported >= TELLING_GAP;
  if (!far && !(atContext && reported < ours * SUSPECT_SHARE)) return [];
  return {
    severity: "warning",
    title: say`The server probably truncated the prompt`,
    explanation: say`We sent about ${ours} tokens, and it counted ${reported}. Some servers, Ollama among them, silently drop what does not fit their context. Raise the server's context size, or set the limit here.`,
    evidence: quotePhrase("usage", `"prompt_tokens": ${reported}`, String(reported)),
    fixes: atContext
      ? [rerun(say`Retry within ${context} tokens`, { contextLimit: context }), OPEN_SETTINGS]
      : [OPEN_SETTINGS],
  };
};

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

export const compactedHistory: Rule = ({ history, message }) => {
  const compaction = message.turn?.compaction;
  if (!compaction) return [];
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
