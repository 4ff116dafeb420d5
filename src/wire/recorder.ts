import { newId } from "../agent/id.ts";
import type { ExchangeLog, SentRequest } from "../agent/model.ts";
import type { Exchange, Piece } from "./exchange.ts";
import { splitBody } from "./pieces.ts";

export interface Recording {
  exchange: Exchange;
  /** Every piece of the body, the ones that earlier requests share included. */
  pieces: Piece[];
  /** Fills in `exchange` in place, at a constant cost a chunk. */
  log: ExchangeLog;
}

export function recordExchange(messageId: string, request: SentRequest): Recording {
  const { bodyId, pieces } = splitBody(request.body);
  const startedAt = Date.now();
  const exchange: Exchange = {
    id: newId(),
    messageId,
    startedAt,
    url: request.url,
    requestHeaders: request.headers,
    bodyId,
    response: "",
    arrivals: [],
  };
  const { arrivals } = exchange;
  const log: ExchangeLog = {
    respond(status, headers) {
      exchange.status = status;
      exchange.responseHeaders = headers;
    },
    receive(text) {
      if (!text) return;
      exchange.response += text;
      const elapsed = Date.now() - startedAt;
      if (arrivals.at(-2) === elapsed) arrivals[arrivals.length - 1] = exchange.response.length;
      else arrivals.push(elapsed, exchange.response.length);
    },
    end(failure) {
      exchange.endedAt = Date.now();
      if (failure) exchange.failure = failure;
    },
  };
  return { exchange, pieces, log };
}
