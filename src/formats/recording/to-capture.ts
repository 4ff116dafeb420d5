import { unlessThrown } from "../../agent/unless-thrown.ts";
import { isRequest } from "../../apis/index.ts";
import { readResponse } from "../../apis/response-reader.ts";
import type { Capture, Traffic } from "../capture/capture.ts";
import { parseWithinLimits } from "../limits.ts";
import { Abridger } from "./abridger.ts";
import type { RecordedExchange, RecordingReader } from "./recording-reader.ts";

/** These take a whole request, and no model replies to it. */
const COUNTS_TOKENS = /(?:count_?tokens|input_tokens|tokenize|apply-template)$/i;

export function pathOf({ request: { url } }: RecordedExchange): string {
  return URL.canParse(url) ? new URL(url).pathname : url;
}

export const countsTokens = (exchange: RecordedExchange) => COUNTS_TOKENS.test(pathOf(exchange));

/** Takes a recording's exchanges in order. Gives `undefined` unless one asks a model for a reply, in a form that can be read. */
export function createCaptureReader(
  reader: RecordingReader,
): (exchange: RecordedExchange) => Capture | undefined {
  const abridger = new Abridger();
  return (exchange) => {
    const { id, bodyId = "" } = exchange.request;
    const body = countsTokens(exchange) ? undefined : reader.bodyOf(exchange);
    if (body === undefined) return undefined;
    const traffic = { ...trafficOf(exchange), split: { bodyId, pieceOf: reader.pieceOf } };
    const captureOf = (text: string) => {
      const request = unlessThrown(() => parseWithinLimits(text));
      return isRequest(request, traffic.url) ? { request, traffic } : undefined;
    };
    const shorter = abridger.abridge(id, body);
    const abridged = shorter && captureOf(shorter.body);
    return abridged
      ? { ...abridged, abridged: { after: shorter.after, whole: () => captureOf(body) } }
      : captureOf(body);
  };
}

/** An agent that hangs up once it has the whole reply has broken nothing off. */
export const hasWholeReply = (exchange: RecordedExchange) =>
  !readResponse(trafficOf(exchange).response).fault;

export function trafficOf({ request, response, data, end }: RecordedExchange): Traffic {
  const chunks = data.filter(({ isBase64 }) => !isBase64);
  let length = 0;
  const lastMs = (end ?? data.at(-1))?.ms;
  return {
    id: request.id,
    url: request.url,
    requestHeaders: request.headers,
    status: response?.status,
    responseHeaders: response?.headers,
    response: chunks.map(({ text }) => text).join(""),
    arrivals: chunks.flatMap(({ ms, text }) => [ms, (length += text.length)]),
    startedAt: request.at,
    endedAt: lastMs === undefined ? undefined : request.at + lastMs,
    waitMs: chunks.length > 1 ? chunks[0]?.ms : undefined,
    brokenBy: end?.brokenBy,
    responseElided: end?.isElided,
  };
}
