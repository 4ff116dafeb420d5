import type { Exchange, Piece, WireRecord } from "../../wire/exchange.ts";
import { splitBody } from "../../wire/pieces.ts";
import type { Attempt } from "./threads.ts";

/** The wire record of captured attempts, which are given by the id of their turn's message. */
export function toWire(attemptsByMessage: Map<string, Attempt[]>): WireRecord {
  const pieces = new Map<string, Piece>();
  const exchanges = [...attemptsByMessage].flatMap(([messageId, attempts]) =>
    attempts.map(({ traffic, body, reply }, at): Exchange => {
      const {
        url = "",
        requestHeaders = {},
        status,
        responseHeaders,
        response,
        startedAt,
        endedAt,
      } = traffic;
      const split = splitBody(body);
      for (const piece of split.pieces) pieces.set(piece.id, piece);
      return {
        id: `${messageId}-${at}`,
        messageId,
        ...(startedAt !== undefined && { startedAt }),
        ...(endedAt !== undefined && { endedAt }),
        url,
        requestHeaders,
        bodyId: split.bodyId,
        ...(status !== undefined && { status }),
        ...(responseHeaders && { responseHeaders }),
        response,
        arrivals: [],
        ...(reply.failure && { failure: reply.failure }),
      };
    }),
  );
  return { exchanges, pieces: [...pieces.values()], rpc: [] };
}
