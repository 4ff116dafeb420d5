import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { parseArgs } from "node:util";
import { describeThrown } from "../../agent/failure.ts";
import { DEFAULT_PROXY_PORT } from "../../formats/recording/agent-settings.ts";
import { listen, onlyFile, readPort, runCommand } from "../command.ts";
import { createAgentServer, ERROR_HEADERS, errorBody } from "../proxy/agent-server.ts";
import { forward } from "../proxy/forward.ts";
import { collectBody, MAX_BODY_BYTES, readRequest } from "../proxy/read-request.ts";
import { nameOf, readUpstream, refuseLoop } from "../proxy/upstream.ts";
import { readEncoding, readNamedFile } from "../read-file.ts";
import { readReplies, type Reply } from "./read-replies.ts";
import { ReplyBook } from "./reply-book.ts";

const USAGE = `Usage: wireloupe replay FILE [--port N] [--upstream URL] [--encoding NAME]

Answers requests on 127.0.0.1 with the responses that FILE holds of them.

  --port N         ${DEFAULT_PROXY_PORT} unless told, as for record. 0 takes a free one.
  --upstream URL   Gets the requests that were not recorded. Without it they are refused, with their first difference.
  --encoding NAME  Of a FILE without a byte-order mark, such as gbk. UTF-8 unless told.`;

const OPTIONS = {
  port: { type: "string" },
  upstream: { type: "string" },
  encoding: { type: "string" },
} as const;

export function replayCommand(args: string[]): Promise<number> {
  return runCommand(USAGE, args, async () => {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    // Tests have the port written in them, so another would not do.
    const port = { ...readPort("--port", values.port, DEFAULT_PROXY_PORT), orAnyFree: false };
    const upstream = values.upstream === undefined ? undefined : readUpstream(values.upstream);
    const encoding = readEncoding(values.encoding);
    const replies = await readNamedFile(onlyFile(positionals), (bytes) => {
      const found = readReplies(bytes, encoding);
      if (found.length === 0)
        throw new Error("It holds no response to replay. Make a file with wireloupe record.");
      return found;
    });
    const book = new ReplyBook(replies);
    const server = createAgentServer((request, response) => {
      answer(book, upstream, request, response).catch((thrown: unknown) => {
        console.error(`A request could not be answered: ${describeThrown(thrown)}`);
        response.destroy();
      });
    });
    const origin = await listen(server, port);
    if (upstream) refuseLoop(upstream, origin);
    console.log(
      `Replay: ${origin}\nResponses: ${replies.length}. Other requests ${upstream ? `go to ${nameOf(upstream)}` : "are refused"}.`,
    );
  });
}

async function answer(
  book: ReplyBook,
  upstream: URL | undefined,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const refuse = (status: number, message: string) => {
    console.error(message);
    response.writeHead(status, ERROR_HEADERS).end(errorBody("not_recorded", message));
  };
  const bytes = await collectBody(request);
  if (!bytes) return refuse(413, `A request broke off, or is over the limit of ${MAX_BODY_BYTES / 1e6} MB.`);
  const { url, json, digest } = await readRequest(`http://127.0.0.1${request.url}`, request.headers, bytes);
  const asked = { method: request.method ?? "GET", url, json: json?.value, digest };
  const reply = book.take(asked);
  if (reply) send(reply, response);
  else if (upstream) forward(upstream, request, response, { body: Readable.from([bytes]) });
  // No client retries a 400.
  else refuse(400, `This request was not recorded. ${book.explainMiss(asked)}`);
}

function send({ status, headers, chunks, breaksOff }: Reply, response: ServerResponse): void {
  response.writeHead(status, headers).flushHeaders();
  for (const chunk of chunks) response.write(chunk);
  if (breaksOff) response.socket?.destroySoon();
  else response.end();
}
