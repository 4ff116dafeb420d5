import { objectsIn } from "../../agent/fields.ts";
import type { Message } from "../../agent/message.ts";
import { isOnlyRead } from "../../apis/index.ts";
import type { Exchange, Piece } from "../../wire/exchange.ts";
import { splitBody } from "../../wire/pieces.ts";
import type { Origin } from "../conversation.ts";
import { shapeOf } from "../shapes/index.ts";
import type { Capture } from "./capture.ts";

interface Kept {
  place: Origin["unanswered"];
  exchange: Exchange;
  pieces: Piece[];
}

/**
 * Keeps a request that has no reply, so that it can be sent as it is. `afterId` is its last message. Gives
 * nothing for a mere list of messages.
 */
export function keepUnanswered(
  capture: Capture,
  messages: readonly Message[],
  afterId: string | undefined,
): Kept | undefined {
  const { request, traffic } = capture;
  if (!traffic && !isApiRequest(capture)) return undefined;
  // Filed under a reply, it would pass for the request that made that reply.
  const byId = new Map(messages.map((message) => [message.id, message]));
  let home = byId.get(afterId ?? "");
  while (home?.role === "assistant") home = byId.get(home.parentId ?? "");
  if (!home || afterId === undefined) return undefined;

  const { url = "", requestHeaders = {}, body = JSON.stringify(request) } = traffic ?? {};
  const { bodyId, pieces } = splitBody(body);
  const messageId = home.id;
  const exchange = {
    id: `${messageId}-0`,
    messageId,
    url,
    requestHeaders,
    bodyId,
    response: "",
    arrivals: [],
  };
  return { place: { messageId, afterId }, exchange, pieces };
}

/** Data sets name no model, and frameworks keep messages in shapes that no API takes. */
function isApiRequest({ request }: Capture): boolean {
  return (
    isOnlyRead(request) || (typeof request.model === "string" && !objectsIn(request.messages).some(shapeOf))
  );
}
