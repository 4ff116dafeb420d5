import { withoutUndefined } from "../../agent/json.ts";
import type { Exchange } from "../../wire/exchange.ts";
import type { CapturedExchange } from "./thread.ts";

/** `attempt` counts the exchanges of the message's turn from 0. */
export function toExchange(
  { traffic, bodyId, reply }: CapturedExchange,
  messageId: string,
  attempt: number,
): Exchange {
  const {
    url = "",
    requestHeaders = {},
    status,
    responseHeaders,
    response,
    arrivals = [],
    startedAt,
    endedAt,
  } = traffic;
  return withoutUndefined({
    id: `${messageId}-${attempt}`,
    messageId,
    startedAt,
    endedAt,
    url,
    requestHeaders,
    bodyId,
    status,
    responseHeaders,
    response,
    arrivals,
    failure: reply.failure,
  });
}
