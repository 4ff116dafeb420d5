import type { Turn } from "../agent/message.ts";
import type { Exchange } from "../wire/exchange.ts";

export interface Speed {
  /** Milliseconds from the request to its first token. */
  firstToken?: number;
  tokensPerSecond?: number;
}

/** Below this, a reply came in one burst and a rate would only measure the clock. */
const MIN_STREAMING_MS = 50;

/** `exchange` is the turn's last attempt: the waits before it are not the model's slowness. */
export function speedOf(turn: Turn | undefined, exchange: Exchange | undefined): Speed {
  const { startedAt, firstTokenAt, endedAt } = turn?.timing ?? {};
  if (startedAt === undefined || firstTokenAt === undefined || endedAt === undefined) return {};
  const tokens = (turn?.usage ?? turn?.estimate)?.outputTokens;
  const streaming = endedAt - firstTokenAt;
  const measured = tokens && streaming >= MIN_STREAMING_MS ? (tokens * 1000) / streaming : undefined;
  return {
    firstToken: Math.max(0, firstTokenAt - (exchange?.startedAt ?? startedAt)),
    tokensPerSecond: turn?.usage?.decodeTokensPerSecond ?? measured,
  };
}
