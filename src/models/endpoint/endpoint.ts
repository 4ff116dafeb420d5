import { FailureError } from "../../agent/failure.ts";
import { isCredentialName, Masker, withoutScheme, type Secret } from "../../agent/masker.ts";
import { say } from "../../agent/say.ts";
import type { Api } from "../../apis/api.ts";
import { parseBaseUrl, urlAt } from "./base-url.ts";
import { PRESETS, presetById, presetByUrl, type Preset } from "./presets.ts";

export interface EndpointConfig {
  /** A preset's id, or `openai-compatible`. */
  providerId?: string;
  /** Needed unless `providerId` names a preset. */
  baseUrl?: string | URL;
  apiKey?: string;
  /** Sent with every request, and treated as credentials. */
  headers?: Record<string, string | undefined>;
}

/** A checked address together with the credentials that belong to it. */
export interface Endpoint {
  base: URL;
  /** The base URL, fit to be shown and stored. */
  name: string;
  preset?: Preset;
  hasKey: boolean;
  headers: Record<string, string>;
  /** `headers` with a placeholder for each value that the user gave. */
  maskedHeaders: Record<string, string>;
  masker: Masker;
}

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;
const MOST_REDIRECTS = 5;

/** `api` adds its own headers. Throws a `FailureError` that quotes no credential. */
export function resolveEndpoint(
  { providerId, baseUrl, apiKey, headers: extra }: EndpointConfig,
  api?: Api,
): Endpoint {
  const named = presetById(providerId);
  const address = String(baseUrl ?? "").trim() || named?.baseUrl;
  if (!address) throw missingAddress(providerId);
  const base = parseBaseUrl(address);
  const preset = named ?? presetByUrl(base);

  const demands = preset?.refusesOtherHeaders ? undefined : api;
  const headers: Record<string, string> = { ...preset?.headers, ...demands?.headers };
  const maskedHeaders = { ...headers };
  const secrets = credentialsInQuery(base);
  const add = (name: string, scheme: string, value: string, placeholder: string) => {
    headers[name] = scheme + value;
    maskedHeaders[name] = scheme + placeholder;
    const isCredential = isCredentialName(name);
    if (isCredential || value.length >= 16) secrets.push([value, placeholder, !isCredential]);
  };

  const key = apiKey?.trim().replace(/^Bearer\s+/i, "");
  if (key) {
    if (!HEADER_VALUE.test(key)) throw unsendableKey();
    add("authorization", "Bearer ", key, "$API_KEY");
    const keyHeader = preset?.keyHeader ?? demands?.keyHeader;
    if (keyHeader) add(keyHeader, "", key, "$API_KEY");
  }
  for (const [name, text] of Object.entries(extra ?? {})) {
    // Such as a variable of the environment that is not set.
    if (text === undefined) continue;
    const value = typeof text === "string" ? text.trim() : JSON.stringify(text);
    if (!HEADER_NAME.test(name) || !HEADER_VALUE.test(value)) throw unsendableHeader(name);
    const credential = withoutScheme(value);
    add(name.toLowerCase(), value.slice(0, -credential.length), credential, placeholderFor(name));
  }

  const masker = new Masker(secrets);
  const name = secrets.length > 0 && base.search ? masker.mask(urlAt(base)) : urlAt(base);
  return { base, name, preset, hasKey: "authorization" in headers, headers, maskedHeaders, masker };
}

export function requireModelId(modelId: string): void {
  if (!modelId) {
    throw new FailureError({
      code: "missing-model",
      message: say`No model id was given.`,
      remedy: say`Check the model id, or choose one from the endpoint's list.`,
    });
  }
}

export function credentialsInQuery(url: URL): Secret[] {
  return [...url.searchParams]
    .filter(([name]) => isCredentialName(name))
    .map(([name, value]) => [value, placeholderFor(name)]);
}

/**
 * Follows only redirects that keep the origin and the method, so that neither a credential nor a
 * conversation can be passed on. Any other comes back as the response; see `isRedirect`.
 */
export async function sendTo(
  endpoint: Endpoint,
  url: string,
  signal: AbortSignal,
  body?: string,
): Promise<Response> {
  const posts = body !== undefined;
  const headers = { ...(posts && { "content-type": "application/json" }), ...endpoint.headers };
  for (let hops = 0; ; hops++) {
    const response = await fetch(url, {
      method: posts ? "POST" : "GET",
      headers,
      body,
      signal,
      redirect: "manual",
    });
    const location = isRedirect(response) ? response.headers.get("location") : null;
    if (location === null || !URL.canParse(location, url) || hops === MOST_REDIRECTS) return response;
    const next = new URL(location, url);
    if (next.origin !== endpoint.base.origin || (posts && response.status < 307)) return response;
    await response.body?.cancel();
    url = next.href;
  }
}

/** A browser hides a redirect's status and target. */
export function isRedirect(response: Response): boolean {
  return response.type === "opaqueredirect" || (response.status >= 300 && response.status < 400);
}

function placeholderFor(name: string): string {
  return `$${name.toUpperCase().replace(/\W/g, "_").replace(/^\d/, "_$&")}`;
}

function missingAddress(providerId = "openai-compatible"): FailureError {
  return new FailureError({
    code: "missing-url",
    message: say`The provider "${providerId}" needs a base URL.`,
    remedy: say`Give a base URL, or use one of these providers: ${PRESETS.map(({ id }) => id).join(", ")}.`,
  });
}

function unsendableKey(): FailureError {
  return new FailureError({
    code: "invalid-key",
    message: say`The key holds a line break or a character outside ASCII, which a header cannot carry.`,
    remedy: say`Copy the key again, with nothing around it.`,
  });
}

function unsendableHeader(name: string): FailureError {
  return new FailureError({
    code: "invalid-header",
    // A malformed name may be a whole pasted line, credential included.
    message: say`The header "${/^[\w-]{0,40}/.exec(name)?.[0] ?? ""}" holds a character that HTTP does not allow.`,
    remedy: say`Use letters, digits and hyphens in its name, and one line of ASCII as its value.`,
  });
}
