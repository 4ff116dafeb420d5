import type { IncomingMessage, Server } from "node:http";
import type { Duplex } from "node:stream";
import { describeThrown } from "../../agent/failure.ts";
import { createAgentServer, isAdmitted } from "../proxy/agent-server.ts";
import { declineUpgrade, forward, tunnel } from "../proxy/forward.ts";
import { collectBody } from "../proxy/read-request.ts";
import { pathAt } from "../proxy/upstream.ts";
import type { RecordingFile } from "./recording-file.ts";
import { tapExchange } from "./tap-exchange.ts";

/** A proxy, not yet listening, that writes down what passes through it. */
export function createRecorder(upstream: URL, file: RecordingFile): Server {
  function tapOf(request: IncomingMessage, body: Promise<Buffer | undefined>) {
    const { tap, written } = tapExchange(
      file,
      request,
      upstream.origin + pathAt(upstream, request.url ?? "/"),
      body,
    );
    written.catch((thrown: unknown) =>
      console.error(`A request was passed on but not recorded: ${describeThrown(thrown)}`),
    );
    return tap;
  }

  const server = createAgentServer((request, response) =>
    forward(upstream, request, response, { tap: tapOf(request, collectBody(request)) }),
  );
  return server.on("upgrade", (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    if (!/websocket/i.test(request.headers.upgrade ?? "")) declineUpgrade(server, request, socket, head);
    else if (isAdmitted(request))
      tunnel(upstream, request, socket, head, tapOf(request, Promise.resolve(Buffer.alloc(0))));
    else socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
}
