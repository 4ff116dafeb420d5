import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { isFromAnotherSite } from "../from-another-site.ts";

/** Some agents put a long token, or notes on the whole run, into their headers. */
export const MAX_HEADER_BYTES = 1 << 20;

/** Longer than clients keep a connection, so that none is closed just as it is used again. */
const IDLE_MS = 600_000;

/** A server for programs on this machine. It answers no web page. */
export function createAgentServer(
  answer: (request: IncomingMessage, response: ServerResponse) => void,
): Server {
  const limits = { maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0, keepAliveTimeout: IDLE_MS };
  return createServer(limits, (request, response) => {
    if (isAdmitted(request)) return answer(request, response);
    const message =
      "Wireloupe takes requests only from programs on this machine that use its address as their base URL, and none from a web page.";
    response.writeHead(403, ERROR_HEADERS).end(errorBody("refused", message));
  });
}

/** A whole address in place of a path asks for a general proxy, which this is not. */
export function isAdmitted(request: IncomingMessage): boolean {
  return request.url?.startsWith("/") === true && !isFromAnotherSite(request);
}

export const ERROR_HEADERS = { "content-type": "application/json" };

/** In a shape that OpenAI's and Anthropic's clients both show to their user. */
export function errorBody(kind: string, message: string): string {
  return JSON.stringify({ type: "error", error: { type: `wireloupe_${kind}`, message } });
}
