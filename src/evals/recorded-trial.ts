import { runTrial } from "./run-trial.ts";
import type { Exchange, Piece } from "../wire/exchange.ts";
import { recordExchange } from "../wire/recorder.ts";

/** Runs a trial, and keeps its requests and responses. */
export async function recordedTrial(...[suite, testCase, variant, options]: Parameters<typeof runTrial>) {
  const exchanges: Exchange[] = [];
  const pieces = new Map<string, Piece>();
  const transcript = await runTrial(suite, testCase, variant, {
    ...options,
    recordExchange(messageId, request) {
      const recorded = recordExchange(messageId, request);
      exchanges.push(recorded.exchange);
      for (const piece of recorded.pieces) pieces.set(piece.id, piece);
      return recorded.log;
    },
  });
  return { ...transcript, wire: { exchanges, pieces: [...pieces.values()], rpc: [] } };
}
