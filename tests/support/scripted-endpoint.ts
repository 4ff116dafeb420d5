import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { parseJson } from "../../src/agent/json.ts";
import type { ChatRequest } from "../../src/apis/chat-completions/chat-request.ts";
import { type Gate, type Pieces, type ScriptedCompletion, STREAM_WRITERS } from "./scripted-streams.ts";

export { deltaEvent, type Gate, type Pieces, type ScriptedCompletion } from "./scripted-streams.ts";

export function createGate(): Gate {
  let arrive = () => {};
  let release = () => {};
  const reached = new Promise<void>((resolve) => (arrive = resolve));
  const released = new Promise<void>((resolve) => (release = resolve));
  return { reached, release, pass: () => (arrive(), released) };
}

/** Any answer at all: an error, raw SSE, a redirect. An object body is sent as JSON. */
export interface ScriptedResponse {
  body: Pieces | object;
  status?: number;
  contentType?: string;
  headers?: Record<string, string>;
  cut?: boolean;
}

/** A string is a completion with that text. */
export type ScriptedReply = string | ScriptedCompletion | ScriptedResponse;

export interface ReceivedRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: ChatRequest & Record<string, unknown>;
  /** The body, byte for byte. */
  text: string;
  /** Resolves when the answer has ended or the client has hung up. */
  closed: Promise<unknown>;
}

export type Responder = (request: ReceivedRequest, index: number) => ScriptedReply | Promise<ScriptedReply>;

export interface EndpointOptions {
  /** Ids, or whole entries of `/models`. */
  models?: (string | object)[];
  /** Answers 401 to any other key. */
  apiKey?: string;
  /** `true`, the default, allows every header; a list allows only those. */
  cors?: boolean | string[];
  /** Further answers by path, such as `/props`. */
  routes?: Record<string, ScriptedResponse | Responder>;
}

export interface ScriptedEndpoint {
  /** The base URL, ending in `/v1`. */
  url: string;
  /** The requests for a reply, through any API. */
  requests: ReceivedRequest[];
  /** Every request but preflights. */
  traffic: ReceivedRequest[];
  /** Queued replies are used before the responder is asked. */
  enqueue(...replies: (ScriptedReply | Responder)[]): void;
  close(): Promise<void>;
}

export function errorReply(status: number, message: string, fields: object = {}): ScriptedResponse {
  return { status, body: { error: { message, ...fields } } };
}

/** A server of all three APIs on a free loopback port. */
export async function startEndpoint(
  script: (ScriptedReply | Responder)[] | Responder = [],
  { models = ["scripted"], apiKey, cors = true, routes = {} }: EndpointOptions = {},
): Promise<ScriptedEndpoint> {
  const queue = Array.isArray(script) ? [...script] : [];
  const fallback = Array.isArray(script) ? errorReply(400, "The script has no reply left.") : script;
  const requests: ReceivedRequest[] = [];
  const traffic: ReceivedRequest[] = [];

  function route(request: ReceivedRequest): ScriptedReply | Responder {
    const isChat = request.method === "POST" && request.path.split("?")[0] in STREAM_WRITERS;
    if (isChat) requests.push(request);
    if (apiKey !== undefined && request.headers.authorization !== `Bearer ${apiKey}`)
      return errorReply(401, "Incorrect API key provided.", { code: "invalid_api_key" });
    const custom = routes[request.path];
    if (custom) return custom;
    if (isChat) return queue.shift() ?? fallback;
    if (request.path !== "/v1/models") return { status: 404, body: "Not Found", contentType: "text/plain" };
    return { body: { object: "list", data: models.map((id) => (typeof id === "string" ? { id } : id)) } };
  }

  const server = createServer((incoming, response) => {
    const { method = "GET", url: path = "/", headers } = incoming;
    if (cors) {
      const allowed = cors === true ? headers["access-control-request-headers"] : cors.join(", ");
      response.setHeader("Access-Control-Allow-Origin", "*");
      response.setHeader("Access-Control-Allow-Headers", allowed ?? "");
      response.setHeader("Access-Control-Expose-Headers", "*");
    }
    if (method === "OPTIONS") return void response.writeHead(204).end();
    const closed = new Promise((resolve) => response.once("close", resolve));
    const answer = async () => {
      const text = await readText(incoming).catch(() => "");
      const body = (parseJson(text) ?? {}) as ReceivedRequest["body"];
      const request = { method, path, headers, body, text, closed };
      traffic.push(request);
      const found = route(request);
      const reply = typeof found === "function" ? await found(request, requests.length - 1) : found;
      await send(response, toResponse(reply, path.split("?")[0], requests.length));
    };
    answer().catch((error: unknown) => response.writeHead(400).end(String(error)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    traffic,
    enqueue: (...replies) => void queue.push(...replies),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function send(response: ServerResponse, reply: ScriptedResponse): Promise<void> {
  const { body, status = 200 } = reply;
  const streamed = typeof body === "string" || (Array.isArray(body) && body.every(isPiece));
  const type = reply.contentType ?? (streamed && status === 200 ? "text/event-stream" : "application/json");
  response.writeHead(status, { "Content-Type": type, ...reply.headers }).flushHeaders();
  for (const piece of streamed ? [body as Pieces].flat() : [JSON.stringify(body)]) {
    if (typeof piece === "string") response.write(piece);
    else await piece.pass();
  }
  // Ending the socket flushes what was written, and leaves the chunked body unfinished.
  if (reply.cut) response.write("\n", () => response.socket?.end());
  else response.end();
}

function isPiece(value: unknown): boolean {
  return typeof value === "string" || (typeof value === "object" && value !== null && "pass" in value);
}

function toResponse(reply: ScriptedReply, path: string, turn: number): ScriptedResponse {
  if (typeof reply === "string") return toResponse({ text: reply }, path, turn);
  return "body" in reply
    ? reply
    : { body: (STREAM_WRITERS[path] ?? STREAM_WRITERS["/v1/chat/completions"])(reply, turn), cut: reply.cut };
}
