import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface WebServer {
  origin: string;
  requests: IncomingMessage[];
  close(): void;
}

/** Any HTTP server, on a free loopback port. */
export async function startWebServer(
  respond: (url: URL, response: ServerResponse) => unknown,
): Promise<WebServer> {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    respond(new URL(request.url ?? "/", "http://127.0.0.1"), response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
