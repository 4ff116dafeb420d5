import { partsOf, textOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { writtenInput } from "../../turn-record.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";
import { OPEN_SETTINGS, rerun } from "../fixes.ts";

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
