import { splitBody } from "../../src/wire/pieces.ts";
import { type ScriptedCompletion, STREAM_WRITERS } from "./scripted-streams.ts";

export const START_LINE = JSON.stringify({ type: "start", format: "wireloupe-recording", version: 1 });

export interface Recorded {
  body: object;
  /** A number is the status of a refusal. */
  reply: string | number | ScriptedCompletion;
  path?: string;
  headers?: Record<string, string>;
}

/** An exchange's lines as the recorder writes them: its request, its response's head, its data and its end. */
export function linesOf(
  { body, reply, path = "/v1/chat/completions", headers = {} }: Recorded,
  number: number,
): string[] {
  const id = `exchange${number}`;
  const isRefusal = typeof reply === "number";
  const stream = isRefusal
    ? ['{"error":{"message":"No."}}']
    : STREAM_WRITERS[path]?.(typeof reply === "string" ? { text: reply } : reply, number);
  return [
    {
      type: "request",
      id,
      at: number * 1000,
      method: "POST",
      url: `https://example.com${path}`,
      headers,
      ...splitBody(JSON.stringify(body)),
    },
    { type: "response", id, ms: 10, status: isRefusal ? reply : 200, headers: {} },
    { type: "data", id, ms: 20, text: stream?.join("") ?? "{}" },
    { type: "end", id, ms: 30 },
  ].map((line) => JSON.stringify(line));
}

export function recordingOf(...exchanges: Recorded[]): string {
  return [START_LINE, ...exchanges.flatMap((exchange, at) => linesOf(exchange, at + 1)), ""].join("\n");
}
