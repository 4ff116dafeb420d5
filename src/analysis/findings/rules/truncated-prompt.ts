import { say } from "../../../agent/say.ts";
import { promptTokens } from "../../breakdown.ts";
import { isForeign, type TurnRecord } from "../../turn-record.ts";
import { quotePhrase } from "../evidence.ts";
import type { Observation, Rule } from "../finding.ts";
import { OPEN_SETTINGS, rerun } from "../fixes.ts";

/** A count under half of ours shows a cut, as tokenizers differ by less. Small prompts are never cut. */
const TELLING_SHARE = 0.5;
const TELLING_GAP = 1500;
const SUSPECT_SHARE = 0.8;

/** Another agent may have sent less than its transcript holds, as it does after compacting. */
export const truncatedPrompt: Rule = (turn) =>
  !turn.sent && isForeign(turn.message) ? [] : apparentTruncation(turn);

/** Without the request, it takes the stored estimate for what was sent. */
export function apparentTruncation({ message, sent }: Pick<TurnRecord, "message" | "sent">): Observation[] {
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
  return [
    {
      severity: "warning",
      title: say`The server probably truncated the prompt`,
      explanation: say`We sent about ${ours} tokens, and it counted ${reported}. Some servers, Ollama among them, silently drop what does not fit their context. Raise the server's context size, or set the limit here.`,
      evidence: quotePhrase("usage", `"prompt_tokens": ${reported}`, String(reported)),
      fixes: atContext
        ? [rerun(say`Retry within ${context} tokens`, { contextLimit: context }), OPEN_SETTINGS]
        : [OPEN_SETTINGS],
    },
  ];
}
