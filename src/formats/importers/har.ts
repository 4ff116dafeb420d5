import { decodeBase64 } from "../../agent/base64.ts";
import { decodeText, declaredEncoding } from "../../agent/decode-text.ts";
import { asText, instantOf, numberOf, objectOf, objectsIn } from "../../agent/fields.ts";
import type { JsonObject } from "../../agent/json.ts";
import { say } from "../../agent/say.ts";
import { isRequest, readRequest, splitAddress } from "../../apis/index.ts";
import type { Capture, Importer } from "../capture/capture.ts";
import { parseWithinLimits } from "../limits.ts";

/** A browser's network log. Only its requests to a model are read. */
export const har: Importer = {
  format: "har",
  label: say`Read from a browser's HAR file.`,
  read(source, omit) {
    const entries = source
      .literals()
      .flatMap(({ value }) => objectsIn(objectOf(objectOf(value).log).entries));
    const captures = entries.flatMap(captureOf);
    const bodiless = entries.filter(isBodiless).length;
    if (bodiless > 0)
      omit(say`Exchanges left out because their request is missing or unreadable: ${bodiless}.`);
    return captures.sort((a, b) => (a.traffic?.startedAt ?? 0) - (b.traffic?.startedAt ?? 0));
  },
};

function isBodiless(entry: JsonObject): boolean {
  const { method, url, postData } = objectOf(entry.request);
  return (
    method === "POST" &&
    splitAddress(asText(url)) !== undefined &&
    parseWithinLimits(asText(objectOf(postData).text)) === undefined
  );
}

function captureOf(entry: JsonObject): Capture[] {
  const [sent, received] = [objectOf(entry.request), objectOf(entry.response)];
  const body = contentOf(sent.postData);
  const request = parseWithinLimits(body);
  if (!isRequest(request, asText(sent.url)) || !readRequest(request).messages.some(({ role }) => role))
    return [];
  const startedAt = instantOf(entry.startedDateTime);
  const elapsed = numberOf(entry.time);
  const receiving = numberOf(objectOf(entry.timings).receive);
  const traffic = {
    url: asText(sent.url),
    requestHeaders: headersOf(sent.headers),
    body,
    // A request that never got an answer has the status 0.
    status: numberOf(received.status) || undefined,
    responseHeaders: headersOf(received.headers),
    response: contentOf(received.content),
    startedAt,
    endedAt:
      startedAt === undefined || elapsed === undefined
        ? undefined
        : instantOf(startedAt + Math.round(elapsed)),
    waitMs: elapsed === undefined || receiving === undefined ? undefined : Math.round(elapsed - receiving),
  };
  return [{ request, traffic }];
}

function contentOf(content: unknown): string {
  const { text, encoding, mimeType } = objectOf(content);
  if (encoding !== "base64") return asText(text);
  return decodeText(decodeBase64(asText(text)) ?? new Uint8Array(), {
    encoding: declaredEncoding(asText(mimeType)),
    lossy: true,
  });
}

function headersOf(headers: unknown): Record<string, string> {
  const pairs = objectsIn(headers).map(
    ({ name, value }) => [asText(name).toLowerCase(), asText(value)] as const,
  );
  // HTTP/2's pseudo-headers repeat the address, query and all.
  return Object.fromEntries(pairs.filter(([name]) => !name.startsWith(":")));
}
