import { mapStrings } from "../../agent/json.ts";
import { isCredentialName, Masker } from "../../agent/masker.ts";
import type { Capture } from "./capture.ts";

const PLACEHOLDER = "$API_KEY";
/** Any header can carry a credential, so only those known not to are kept. */
const HARMLESS_HEADER =
  /^(?:accept|content-type|user-agent|retry-after|date|server|anthropic-(?:version|beta)|openai-(?:version|processing-ms)|x-(?:title|request-id|ratelimit-.*))$/;
/** Shorter words are names, settings or dummy keys, such as `llama3`, which a capture also holds as text. */
const LONG_WORD = /[^\s;,=]{12,}/g;
const MAX_SECRETS = 64;

/** Takes credentials out of a capture's address, headers and request fields, and wherever the capture repeats them. */
export function withoutCredentials(capture: Capture): Capture {
  const { traffic } = capture;
  const hidden = Object.entries(capture.request).filter(([name]) => holdsCredentials(name));
  const headers = Object.entries(traffic?.requestHeaders ?? {}).filter(([name]) => holdsCredentials(name));
  const address = readAddress(traffic?.url ?? "");
  const values = [...headers, ...hidden].map(([, value]) => value);
  const secrets = [...new Set([...values, ...address.credentials].flatMap(longWordsIn))].slice(
    0,
    MAX_SECRETS,
  );
  const { mask } = new Masker(secrets.map((secret) => [secret, PLACEHOLDER]));
  return {
    ...capture,
    request: {
      ...(secrets.length > 0 ? mapStrings(capture.request, mask) : capture.request),
      ...Object.fromEntries(hidden.map(([name]) => [name, PLACEHOLDER])),
    },
    traffic: traffic && {
      ...traffic,
      url: mask(address.url),
      requestHeaders: cleanHeaders(traffic.requestHeaders ?? {}),
      responseHeaders: traffic.responseHeaders && cleanHeaders(traffic.responseHeaders),
      body: traffic.body === undefined || hidden.length > 0 ? undefined : mask(traffic.body),
      response: mask(traffic.response),
    },
  };
}

/** A request also counts a model's tokens, as in `max_tokens` and `stop_token_ids`. */
function holdsCredentials(name: string): boolean {
  return (
    name !== "prompt_cache_key" &&
    (/headers$/i.test(name) || isCredentialName(name.replace(/token(?=.)/gi, "")))
  );
}

function longWordsIn(value: unknown): string[] {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(longWordsIn);
  return String(value).match(LONG_WORD) ?? [];
}

function readAddress(address: string): { url: string; credentials: string[] } {
  if (!URL.canParse(address)) return { url: "", credentials: [] };
  const { protocol, origin, password, pathname, searchParams } = new URL(address);
  if (!/^https?:$/.test(protocol)) return { url: "", credentials: [] };
  const version = searchParams.get("api-version");
  return {
    url: origin + pathname + (version ? `?api-version=${encodeURIComponent(version)}` : ""),
    credentials: [
      password,
      ...[...searchParams].flatMap(([name, value]) => (holdsCredentials(name) ? value : [])),
    ],
  };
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
