import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import type { JsonObject } from "../../src/agent/json.ts";
import { type HttpOptions, sendJson, serveHttp } from "./loopback-http.ts";

export interface RpcRequest {
  id?: number | string;
  method: string;
  params?: JsonObject;
}

/** Returns the result, or nothing once it has taken over the response. */
export type RpcHandler = (request: RpcRequest, response: ServerResponse) => unknown;

export const PLAIN_TOOL = { name: "act", inputSchema: { type: "object" } };

/** Begins an event stream, and returns the function that writes a message to it. */
export function openStream(response: ServerResponse): (message: object) => void {
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  return (message) => response.write(`data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`);
}

/** A 2025-11-25 server written by hand, so that it can misbehave as no SDK would let it. */
export async function startHandshakeServer(
  given: Record<string, RpcHandler> = {},
  options: HttpOptions = {},
) {
  const sessions = new Set<unknown>();
  const received: RpcRequest[] = [];
  const streams = new Set<(message: object) => void>();
  const handlers: Record<string, RpcHandler> = {
    initialize(_, response) {
      const id = crypto.randomUUID();
      sessions.add(id);
      response.setHeader("Mcp-Session-Id", id);
      const capabilities = { tools: { listChanged: true } };
      return { protocolVersion: "2025-11-25", capabilities, serverInfo: { name: "by-hand", version: "1" } };
    },
    "tools/list": () => ({ tools: [PLAIN_TOOL] }),
    "tools/call": () => ({ content: [{ type: "text", text: "Done." }] }),
    ...given,
  };

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const message = (await json(request).catch(() => ({}))) as RpcRequest;
    const session = request.headers["mcp-session-id"];
    const handler = handlers[message.method];
    if (message.method !== "initialize" && !(message.method === "server/discover" && handler)) {
      if (!session)
        return sendJson(response, { error: { code: -32000, message: "Missing session ID" } }, 400);
      if (!sessions.has(session)) return response.writeHead(404).end();
    }
    if (request.method === "DELETE") return void (sessions.delete(session), response.end());
    if (request.method === "GET") {
      const write = openStream(response);
      streams.add(write);
      return response.on("close", () => streams.delete(write));
    }
    received.push(message);
    if (message.id === undefined || !message.method) return response.writeHead(202).end();
    const result = await handler?.(message, response);
    if (response.headersSent) return;
    const outcome = result ? { result } : { error: { code: -32601, message: "No such method" } };
    sendJson(response, { jsonrpc: "2.0", id: message.id, ...outcome });
  }

  return {
    ...(await serveHttp(answer, options)),
    sessions,
    /** The standing GET streams that are open. */
    streams,
    received: (method: string) => received.filter((message) => message.method === method),
  };
}
