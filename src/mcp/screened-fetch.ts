import type { FetchLike, RequestId } from "@modelcontextprotocol/client";
import { FailureError } from "../agent/failure.ts";
import { objectOf } from "../agent/fields.ts";
import { isJsonObject, parseJson, type JsonObject } from "../agent/json.ts";
import { filterEvents } from "./filter-events.ts";
import { Allowance } from "./limits.ts";
import { isMessage } from "./mend-message.ts";

/** `requestId` is that of the request whose response this was. A stream opened by GET has none. */
export interface Screening {
  /** Takes a message that the SDK would drop in silence, or give to the wrong request. */
  onIrregular(message: JsonObject, requestId: RequestId | undefined): void;
  onExcess(error: FailureError, requestId: RequestId | undefined): void;
}

const BODILESS = [204, 205, 304];

/**
 * Reads each response before the SDK does. The SDK reads without limit, and does not tell in which response a
 * message came, which is all that links an answer with a bad id to its request.
 */
export function screenedFetch(fetch: FetchLike, server: string, screening: Screening): FetchLike {
  /** By method. The pages of a list share one allowance. */
  const lists = new Map<unknown, Allowance>();

  function allowanceFor({ method, params }: JsonObject): Allowance {
    const allowance = (objectOf(params).cursor !== undefined && lists.get(method)) || new Allowance(server);
    if (typeof method === "string" && method.endsWith("/list")) lists.set(method, allowance);
    return allowance;
  }

  return async (url, init = {}) => {
    const response = await fetch(url, init);
    if (!response.body || BODILESS.includes(response.status)) return response;
    const sent = objectOf(typeof init.body === "string" && parseJson(init.body));
    const requestId = "method" in sent ? (sent.id as RequestId | undefined) : undefined;
    const allowance = allowanceFor(sent);

    function spend(action: () => void): void {
      try {
        action();
      } catch (error) {
        if (error instanceof FailureError) screening.onExcess(error, requestId);
        throw error;
      }
    }

    function passes(message: unknown): boolean {
      if (!isIrregular(message, requestId)) return true;
      screening.onIrregular(message, requestId);
      return false;
    }

    const body = response.body.pipeThrough(
      new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
        transform(bytes, output) {
          spend(() => allowance.spendBytes(bytes.length));
          output.enqueue(bytes);
        },
      }),
    );
    const type = response.ok ? (response.headers.get("content-type")?.toLowerCase() ?? "") : "";

    if (type.startsWith("text/event-stream")) {
      // A stream for notifications is meant to be endless, so there the limit is on each event.
      const isStanding =
        sent.method === "subscriptions/listen" ||
        (requestId === undefined && !new Headers(init.headers).has("last-event-id"));
      const events = filterEvents((data) => {
        spend(() => (isStanding ? allowance.renew() : allowance.spendEvent()));
        return !data || passes(parseJson(data));
      });
      return new Response(body.pipeThrough(new TextDecoderStream()).pipeThrough(events), response);
    }
    if (requestId === undefined || !type.startsWith("application/json")) return new Response(body, response);
    const text = await new Response(body).text();
    const messages = [parseJson(text)].flat();
    const regular = messages.filter(passes);
    return new Response(regular.length === messages.length ? text : JSON.stringify(regular), response);
  };
}

function isIrregular(message: unknown, requestId: RequestId | undefined): message is JsonObject {
  if (!isJsonObject(message) || !["method", "result", "error"].some((key) => key in message)) return false;
  if (!("method" in message) && requestId !== undefined && message.id !== requestId) return true;
  return !isMessage(message);
}
