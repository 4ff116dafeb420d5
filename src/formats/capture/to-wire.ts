import { withoutUndefined } from "../../agent/json.ts";
import type { Exchange, Piece, WireRecord } from "../../wire/exchange.ts";
import { splitBody } from "../../wire/pieces.ts";
import type { CapturedExchange } from "./thread.ts";

/** The wire record of captured exchanges, which are given by the id of their turn's message. */
export function toWire(exchangesByMessage: Map<string, CapturedExchange[]>): WireRecord {
  const pieces = new Map<string, Piece>();
  const recorded = [...exchangesByMessage].flatMap(([messageId, exchanges]) =>
    exchanges.map(({ traffic, body, reply }, at): Exchange => {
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
      return withoutUndefined({
        id: `${messageId}-${at}`,
        messageId,
        startedAt,
        endedAt,
        url,
        requestHeaders,
        bodyId: split.bodyId,
        status,
        responseHeaders,
        response,
        arrivals: [],
        failure: reply.failure,
      });
    }),
  );
  return { exchanges: recorded, pieces: [...pieces.values()], rpc: [] };
}
