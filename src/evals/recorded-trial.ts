import type { Exchange, Piece } from "../wire/exchange.ts";
import { recordExchange } from "../wire/recorder.ts";
import type { RunnableSuite } from "./follow-server.ts";
import { type ReadyVariant, runTrial, type TrialOptions } from "./run-trial.ts";
import type { Case } from "./suite.ts";

interface RecordedTrialOptions extends TrialOptions {
  /** Gets the number sent so far, retries included. If it throws, the trial ends with that failure. */
  beforeRequest?(sent: number): void;
}

/** Runs a trial, and keeps its requests and responses. */
export async function recordedTrial(
  suite: RunnableSuite,
  testCase: Case,
  variant: ReadyVariant,
  { beforeRequest, ...options }: RecordedTrialOptions,
) {
  const exchanges: Exchange[] = [];
  const pieces = new Map<string, Piece>();
  const transcript = await runTrial(suite, testCase, variant, {
    ...options,
    recordExchange(messageId, request) {
      beforeRequest?.(exchanges.length);
      const recorded = recordExchange(messageId, request);
      exchanges.push(recorded.exchange);
      for (const piece of recorded.pieces) pieces.set(piece.id, piece);
      return recorded.log;
    },
  });
  return { ...transcript, wire: { exchanges, pieces: [...pieces.values()], rpc: [] } };
}
