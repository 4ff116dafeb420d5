import type { Message, Turn } from "../../agent/message.ts";

export interface TokenCounts {
  inputTokens: number;
  outputTokens: number;
  /** The model reported none, so these are ours. */
  estimated: boolean;
}

export function tokensOf({ usage, estimate }: Turn): TokenCounts | undefined {
  const counts = usage ?? estimate;
  return counts && { inputTokens: counts.inputTokens, outputTokens: counts.outputTokens, estimated: !usage };
}

/** How full the context was after the latest turn that was counted. */
export function contextUse(messages: readonly Message[]): { tokens: number; estimated: boolean } {
  const turn = messages.findLast((message) => message.turn && tokensOf(message.turn))?.turn;
  const counts = turn && tokensOf(turn);
  return {
    tokens: counts ? counts.inputTokens + counts.outputTokens : 0,
    estimated: counts?.estimated ?? false,
  };
}
