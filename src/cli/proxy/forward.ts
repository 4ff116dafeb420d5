import http, {
  type ClientRequest,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from "node:http";
import https from "node:https";
import type { Duplex, Readable } from "node:stream";
import { codeOf } from "../command.ts";
import { ERROR_HEADERS, errorBody, MAX_HEADER_BYTES } from "./agent-server.ts";
import { nameOf, pathAt } from "./upstream.ts";

/** Hears of an exchange as it passes. Nothing waits for it. */
export interface Tap {
  /** The request has left for the upstream. */
  sent(): void;
  respond(status: number, headers: IncomingHttpHeaders): void;
  receive(chunk: Buffer): void;
  end(brokenBy?: "agent" | "upstream"): void;
}

/** They concern one connection and not the exchange. */
const CONNECTION_HEADER = /^(?:connection|keep-alive|proxy-.*|te|upgrade|expect|host)$/i;

/** Passes a request to the upstream and its answer back, byte for byte and as they come. */
export function forward(
  upstream: URL,
  request: IncomingMessage,
  response: ServerResponse,
  { body = request, tap }: { body?: Readable; tap?: Tap } = {},
): void {
  const outgoing = open(upstream, request, without(CONNECTION_HEADER, request.rawHeaders));
  let isOver = false;
  const end = (brokenBy?: "agent" | "upstream") => {
    if (!isOver) tap?.end(brokenBy);
    isOver = true;
  };

  function fail(error: unknown): void {
    // What the agent is still sending has to go somewhere.
    body.unpipe(outgoing).resume();
    if (isOver || response.headersSent) return;
    const cause = codeOf(error) ?? (error as Error).message;
    const text = errorBody(
      "upstream",
      `Wireloupe got no answer from ${nameOf(upstream)} (${cause}). Check --upstream and that server.`,
    );
    response.writeHead(502, "Bad Gateway", ERROR_HEADERS).end(text);
    tap?.respond(502, ERROR_HEADERS);
    tap?.receive(Buffer.from(text));
    end();
  }

  outgoing.on("error", fail);
  outgoing.on("finish", () => tap?.sent());
  outgoing.on("response", (answer) => {
    const { statusCode = 0, statusMessage, rawHeaders } = answer;
    response.sendDate = false;
    try {
      response.writeHead(statusCode, statusMessage, without(CONNECTION_HEADER, rawHeaders)).flushHeaders();
    } catch (thrown) {
      // Node reads some status lines that it will not write.
      fail(thrown);
      return void outgoing.destroy();
    }
    answer.pipe(response);
    tap?.respond(statusCode, answer.headers);
    answer.on("data", (chunk: Buffer) => tap?.receive(chunk));
    answer.on("end", () => end());
    answer.on("error", () => {
      end("upstream");
      // The agent gets what had come, and then sees the break for itself.
      response.socket?.destroySoon();
    });
  });
  response.on("close", () => {
    if (isOver) return;
    end("agent");
    outgoing.destroy();
  });
  body.pipe(outgoing);
}

/** Passes on a request to change protocol, as a WebSocket makes, and then joins the two connections unread. */
export function tunnel(
  upstream: URL,
  request: IncomingMessage,
  socket: Duplex,
  head: Buffer,
  tap?: Tap,
): void {
  const outgoing = open(upstream, request, without(/^host$/i, request.rawHeaders));
  const passHead = ({ statusCode = 0, statusMessage, rawHeaders, headers }: IncomingMessage) => {
    // A refusal's body is passed on without its chunks, and ends with the connection.
    socket.write(
      headOf(`HTTP/1.1 ${statusCode} ${statusMessage}`, without(/^transfer-encoding$/i, rawHeaders)),
    );
    tap?.respond(statusCode, headers);
    tap?.end();
  };
  outgoing.on("upgrade", (answer, other: Duplex, otherHead: Buffer) => {
    passHead(answer);
    socket.write(otherHead);
    other.write(head);
    other.on("error", () => socket.destroy());
    socket.on("close", () => other.destroy());
    socket.pipe(other).pipe(socket);
  });
  outgoing.on("response", (answer) => {
    passHead(answer);
    answer.on("error", () => socket.destroy()).pipe(socket);
  });
  outgoing.on("error", () => {
    tap?.end("upstream");
    socket.destroy();
  });
  socket.on("error", () => outgoing.destroy());
  outgoing.end();
}

/**
 * Java's client offers HTTP/2 with an ordinary request. Node has then left its body unread, so the
 * server is given the connection anew, with the request as it would be without the offer.
 */
export function declineUpgrade(server: Server, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  const { method, url, httpVersion, rawHeaders } = request;
  const headers = without(/^(?:upgrade|http2-settings)$/i, rawHeaders);
  socket.unshift(Buffer.concat([headOf(`${method} ${url} HTTP/${httpVersion}`, headers), head]));
  server.emit("connection", socket);
}

function headOf(firstLine: string, rawHeaders: string[]): Buffer {
  const fields = rawHeaders.map((text, at) => text + (at % 2 ? "\r\n" : ": "));
  return Buffer.from(`${firstLine}\r\n${fields.join("")}\r\n`, "latin1");
}

/** The host is always the upstream's, whatever the request says. */
function open(upstream: URL, { method, url = "/" }: IncomingMessage, headers: string[]): ClientRequest {
  return (upstream.protocol === "https:" ? https : http).request(upstream, {
    method,
    path: pathAt(upstream, url),
    headers: ["Host", upstream.host, ...headers],
    maxHeaderSize: MAX_HEADER_BYTES,
  });
}

/** Raw headers are names and values in turn, which keeps their order, their case and their repeats. */
function without(name: RegExp, raw: string[]): string[] {
  return raw.filter((_, at) => !name.test(raw[at - (at % 2)] ?? ""));
}
