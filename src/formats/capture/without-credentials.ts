import { isJsonObject } from "../../agent/json.ts";
import type { Capture } from "./capture.ts";

const PLACEHOLDER = "$API_KEY";
/** Any header can carry a credential, so only those known not to are kept. */
const HARMLESS_HEADER =
  /^(?:accept|content-type|user-agent|retry-after|date|server|anthropic-(?:version|beta)|openai-(?:version|processing-ms)|x-(?:title|request-id|ratelimit-.*))$/;
const SECRET_NAME = /key|auth|secret|passw|cookie|credential|signature|(?:^|[^a-z])token$|headers$/i;
/** Shorter ones are stand-ins, such as `ollama`, and would match ordinary text. */
const MIN_SECRET_LENGTH = 12;
const MAX_SECRETS = 32;

/** Takes credentials out of a capture's address, headers and request fields, and wherever the capture repeats them. */
export function withoutCredentials(capture: Capture): Capture {
  const { traffic } = capture;
  const secrets = new Set<string>();
  const collect = (value: unknown): void => {
    if (typeof value === "object" && value !== null) return Object.values(value).forEach(collect);
    for (const word of String(value).split(/[\s;,=]+/))
      if (word.length >= MIN_SECRET_LENGTH && secrets.size < MAX_SECRETS) secrets.add(word);
  };

  const fields = Object.entries(capture.request);
  const hidden = fields.filter(([name]) => SECRET_NAME.test(name) && name !== "prompt_cache_key");
  for (const [name, value] of Object.entries(traffic?.requestHeaders ?? {}))
    if (SECRET_NAME.test(name)) collect(value);
  for (const [, value] of hidden) collect(value);
  const url = cleanUrl(traffic?.url ?? "", collect);

  const scrub = (text: string) =>
    [...secrets].reduce((rest, secret) => rest.replaceAll(secret, () => PLACEHOLDER), text);
  const scrubValue = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(scrubValue);
    if (isJsonObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, scrubValue(member)]));
    return typeof value === "string" ? scrub(value) : value;
  };
  const request = Object.fromEntries([
    ...fields.map(([name, value]) => [name, secrets.size > 0 ? scrubValue(value) : value] as const),
    ...hidden.map(([name]) => [name, PLACEHOLDER] as const),
  ]);
  return {
    ...capture,
    request,
    traffic: traffic && {
      ...traffic,
      url: scrub(url),
      requestHeaders: cleanHeaders(traffic.requestHeaders ?? {}),
      responseHeaders: traffic.responseHeaders && cleanHeaders(traffic.responseHeaders),
      body: traffic.body === undefined || hidden.length > 0 ? undefined : scrub(traffic.body),
      response: scrub(traffic.response),
    },
  };
}

function cleanUrl(address: string, collect: (secret: string) => void): string {
  if (!URL.canParse(address)) return "";
  const url = new URL(address);
  if (!/^https?:$/.test(url.protocol)) return "";
  collect(url.password);
  for (const [name, value] of url.searchParams) if (SECRET_NAME.test(name)) collect(value);
  const version = url.searchParams.get("api-version");
  return url.origin + url.pathname + (version ? `?api-version=${encodeURIComponent(version)}` : "");
}

function cleanHeaders(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => {
      if (HARMLESS_HEADER.test(name)) return [[name, value]];
      if (name === "authorization") return [[name, `Bearer ${PLACEHOLDER}`]];
      return name.endsWith("api-key") ? [[name, PLACEHOLDER]] : [];
    }),
  );
}
