import { createHash } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { isJsonObject, type JsonObject } from "../../agent/json.ts";
import type { Masker } from "../../agent/masker.ts";
import { credentialsIn, withoutCredentials } from "../../formats/capture/without-credentials.ts";
import { parseWithinLimits } from "../../formats/limits.ts";
import { decompressor } from "./decompress.ts";

/** A body that is longer, as sent or once it is decompressed, is passed on and not kept. */
export const MAX_BODY_BYTES = 64e6;

/** An agent's request, fit to be written down. */
export interface CleanRequest {
  url: string;
  headers: Record<string, string>;
  /** A body that is a JSON object. */
  json?: { text: string; value: JsonObject };
  /** A hash of any other body, where no credential could be found by its field's name. */
  digest?: string;
  /** Takes this request's credentials out of the response. */
  masker: Masker;
}

/** A request's body once it has all come. Undefined if it is too long, or never does. */
export function collectBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  request.on("data", (chunk: Buffer) => (size += chunk.length) <= MAX_BODY_BYTES && chunks.push(chunk));
  return new Promise((resolve) => {
    request.on("end", () => resolve(size <= MAX_BODY_BYTES ? Buffer.concat(chunks.splice(0)) : undefined));
    request.on("close", () => resolve(undefined));
  });
}

export async function readRequest(
  url: string,
  headers: IncomingHttpHeaders,
  bytes: Buffer | undefined,
): Promise<CleanRequest> {
  const json = bytes?.length
    ? await readJson(bytes, headers["content-encoding"]).catch(() => undefined)
    : undefined;
  const traffic = { url, requestHeaders: flatHeaders(headers), body: json?.text, response: "" };
  const capture = { request: json?.value ?? {}, traffic };
  const { request: value, traffic: clean } = withoutCredentials(capture);
  return {
    url: clean?.url ?? "",
    headers: clean?.requestHeaders ?? {},
    json: json && { value, text: clean?.body ?? JSON.stringify(value) },
    digest: json || bytes?.length === 0 ? undefined : digestOf(bytes, headers["content-type"]),
    masker: credentialsIn(capture),
  };
}

export function flatHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name, [value].flat().join(", ")]),
  );
}

async function readJson(bytes: Buffer, encoding: string | undefined): Promise<CleanRequest["json"]> {
  const text = (encoding ? await buffer(limited(decompressor(encoding).end(bytes))) : bytes).toString();
  const value = parseWithinLimits(text);
  return isJsonObject(value) ? { text, value } : undefined;
}

/** Passes chunks on, and throws once they add up to more than a body may hold. */
export async function* limited<Chunk extends Buffer | string>(
  chunks: AsyncIterable<Chunk>,
): AsyncGenerator<Chunk> {
  let size = 0;
  for await (const chunk of chunks) {
    if ((size += chunk.length) > MAX_BODY_BYTES) throw new Error("The body is too long to keep.");
    yield chunk;
  }
}

/** A form's boundary is drawn anew each time, so it does not count. */
function digestOf(bytes: Buffer | undefined, type = ""): string {
  if (!bytes) return "unread";
  const boundary = /boundary="?([^";]+)/.exec(type)?.[1];
  const content = boundary ? bytes.toString("latin1").replaceAll(boundary, "") : bytes;
  return createHash("sha256").update(content).digest("base64url");
}
