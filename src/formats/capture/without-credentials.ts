import { mapStrings } from "../../agent/json.ts";
import { isCredentialName, Masker } from "../../agent/masker.ts";
import { parseWebUrl } from "../../agent/web-url.ts";
import type { Capture } from "./capture.ts";
import { ROLE_HEADERS } from "./request-role.ts";

const PLACEHOLDER = "$API_KEY";
/** Any header can carry a credential, so only those known not to are kept. */
const HARMLESS_HEADER =
  /^(?:accept|content-type|user-agent|retry-after(?:-ms)?|request-id|date|server|anthropic-(?:version|beta)|openai-(?:version|processing-ms)|x-(?:title|should-retry|request-id|ratelimit-.*))$/;
/** Shorter words are names, settings or dummy keys, such as `llama3`, which a capture also holds as text. */
const LONG_WORD = /[^\s;,=]{12,}|\bsk-[^\s;,=]+/g;
const MAX_SECRETS = 64;

/** Takes credentials out of a capture's address, headers and request fields, and wherever the capture repeats them. */
export function withoutCredentials(capture: Capture): Capture {
  const { request, traffic } = capture;
  const hidden = Object.keys(request).filter(holdsCredentials);
  const masker = credentialsIn(capture);
  const { mask } = masker;
  const body = traffic?.body && mask(traffic.body);
  const isClean = masker.isEmpty || (body !== undefined && body === traffic?.body && !body.includes("\\u"));
  return {
    ...capture,
    request: {
      ...(isClean ? request : mapStrings(request, mask)),
      ...Object.fromEntries(hidden.map((name) => [name, PLACEHOLDER])),
    },
    traffic: traffic && {
      ...traffic,
      url: mask(readAddress(traffic.url ?? "").url),
      requestHeaders: cleanHeaders(traffic.requestHeaders ?? {}, masker),
      responseHeaders: traffic.responseHeaders && cleanHeaders(traffic.responseHeaders, masker),
      body: hidden.length > 0 ? undefined : body,
      response: mask(traffic.response),
    },
  };
}

/** Masks what a capture's address, headers and request fields hold as credentials. */
export function credentialsIn({ request, traffic }: Capture): Masker {
  const named = [...Object.entries(traffic?.requestHeaders ?? {}), ...Object.entries(request)];
  const values = named.filter(([name]) => holdsCredentials(name)).map(([, value]) => value);
  const secrets = new Set([...values, ...readAddress(traffic?.url ?? "").credentials].flatMap(longWordsIn));
  return new Masker([...secrets].slice(0, MAX_SECRETS).map((secret) => [secret, PLACEHOLDER]));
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
  const url = parseWebUrl(address);
  if (!url) return { url: "", credentials: [] };
  const { origin, password, pathname, searchParams } = url;
  const version = searchParams.get("api-version");
  return {
    url: origin + pathname + (version ? `?api-version=${encodeURIComponent(version)}` : ""),
    credentials: [
      password,
      ...[...searchParams].flatMap(([name, value]) => (holdsCredentials(name) ? value : [])),
    ],
  };
}

export function cleanHeaders(headers: Record<string, string>, { mask }: Masker): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => {
      if (HARMLESS_HEADER.test(name) || Object.values(ROLE_HEADERS).includes(name))
        return [[name, mask(value)]];
      if (name === "authorization") return [[name, `Bearer ${PLACEHOLDER}`]];
      return name.endsWith("api-key") ? [[name, PLACEHOLDER]] : [];
    }),
  );
}
