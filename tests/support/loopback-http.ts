import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onCleanup } from "./cleanup.ts";

export interface HttpOptions {
  /** An earlier server's, to restart it. */
  port?: number;
  /** By default everything is allowed and exposed. */
  cors?: false | { allow?: string[]; expose?: string[] };
}

export interface HttpServer {
  origin: string;
  /** The MCP endpoint. */
  url: string;
  port: number;
  /** Every request but preflights. */
  requests: { method: string; path: string; headers: IncomingHttpHeaders }[];
  close(): Promise<void>;
}

export async function serveHttp(
  answer: (request: IncomingMessage, response: ServerResponse) => unknown,
  { port: wanted = 0, cors = {} }: HttpOptions = {},
): Promise<HttpServer> {
  const requests: HttpServer["requests"] = [];
  const server = createServer((request, response) => {
    const { method = "GET", url: path = "/", headers } = request;
    if (cors) {
      response.setHeader("Access-Control-Allow-Origin", "*");
      response.setHeader("Access-Control-Allow-Methods", "GET, POST, DELETE");
      response.setHeader(
        "Access-Control-Allow-Headers",
        cors.allow?.join() ?? headers["access-control-request-headers"] ?? "",
      );
      response.setHeader("Access-Control-Expose-Headers", cors.expose?.join() ?? "*");
      response.setHeader("Access-Control-Max-Age", "0");
    }
    if (method === "OPTIONS") return void response.writeHead(204).end();
    requests.push({ method, path, headers });
    answer(request, response);
  });
  await once(server.listen(wanted, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  onCleanup(close);
  return { origin, url: `${origin}/mcp`, port, requests, close };
}

export function sendJson(response: ServerResponse, body: unknown, status = 200): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
