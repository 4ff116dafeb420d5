import { importText, sourceOf } from "../../formats/import-text.ts";
import { readRecording } from "../../formats/recording/read-recording.ts";
import { isRecording } from "../../formats/recording/recording-line.ts";
import { hasWholeReply } from "../../formats/recording/to-capture.ts";
import type { WireRecord } from "../../wire/exchange.ts";
import { joinPieces } from "../../wire/pieces.ts";

/** A response that can be given again, with the request that got it. */
export interface Reply {
  method: string;
  /** Empty in a log that has no addresses. */
  url: string;
  /** It is built when asked for, since all bodies at once would take the square of the file's size. */
  body(): string | undefined;
  digest?: string;
  status: number;
  headers: Record<string, string>;
  chunks: Buffer[];
  /** The connection closed after these chunks, which are not all of the response. */
  breaksOff: boolean;
}

/** From a recording, or from any other importable file that has responses. In the order in which they were asked for. */
export function readReplies(bytes: Uint8Array, encoding?: string): Reply[] {
  const source = sourceOf(bytes, encoding);
  if (!isRecording(source.text)) return importText(source.text).flatMap(({ wire }) => repliesIn(wire));
  const reader = readRecording(source);
  return [...reader.exchanges.values()].flatMap((exchange) => {
    const { request, response, data, end } = exchange;
    if (!response || !end || end.isElided) return [];
    return {
      ...request,
      body: () => reader.bodyOf(exchange),
      status: response.status,
      headers: response.headers,
      chunks: data.map(({ text, isBase64 }) => Buffer.from(text, isBase64 ? "base64" : "utf8")),
      breaksOff: end.brokenBy === "upstream" || (end.brokenBy === "agent" && !hasWholeReply(exchange)),
    };
  });
}

function repliesIn({ exchanges, pieces }: WireRecord): Reply[] {
  const byId = new Map(pieces.map((piece) => [piece.id, piece]));
  return exchanges
    .filter(({ response }) => response)
    .map(({ url, bodyId, status = 200, responseHeaders, response }) => ({
      method: "POST",
      url,
      body: () => joinPieces(bodyId, (id) => byId.get(id)),
      status,
      headers: {
        "content-type":
          responseHeaders?.["content-type"] ??
          (/^\s*[[{]/.test(response) ? "application/json" : "text/event-stream"),
      },
      chunks: [Buffer.from(response)],
      breaksOff: false,
    }));
}
