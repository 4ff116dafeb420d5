import type { ServerConfig } from "../../mcp/server-config.ts";
import { isJsonObject, parseJson } from "../../worker/client.ts";

/** The form's controls, as typed. */
export interface ServerFields {
  name: string;
  url: string;
  commandLine: string;
  token: string;
  headers: string;
  timeoutSeconds: string;
  handshakeOnly: boolean;
  clientId: string;
  clientSecret: string;
}

export const NO_CREDENTIALS = { token: "", headers: "", clientId: "", clientSecret: "" };

export function hasSecrets({ token, headers, clientSecret }: ServerFields): boolean {
  return [token, headers, clientSecret].some((typed) => typed.trim() !== "");
}

const BEARER = /^Bearer +/i;

export function fieldsOf({
  name,
  url,
  headers = {},
  timeoutMs,
  handshakeOnly = false,
  oauthClient,
  commandLine = "",
}: ServerConfig & { commandLine?: string }): ServerFields {
  const all = Object.entries(headers);
  const bearer = all.find(([header, value]) => /^authorization$/i.test(header) && BEARER.test(value));
  return {
    name,
    url,
    commandLine,
    token: bearer?.[1].replace(BEARER, "") ?? "",
    headers: all
      .filter((entry) => entry !== bearer)
      .map(([header, value]) => `${header}: ${value}`)
      .join("\n"),
    timeoutSeconds: timeoutMs === undefined ? "" : String(timeoutMs / 1000),
    handshakeOnly,
    clientId: oauthClient?.id ?? "",
    clientSecret: oauthClient?.secret ?? "",
  };
}

export function configOf(fields: ServerFields): ServerConfig {
  const token = fields.token.trim().replace(BEARER, "");
  const typed = readHeaders(fields.headers).headers.filter(
    ([header]) => !token || !/^authorization$/i.test(header),
  );
  const id = fields.clientId.trim();
  return {
    name: fields.name,
    url: wholeAddress(fields.url),
    headers: { ...Object.fromEntries(typed), ...(token && { Authorization: `Bearer ${token}` }) },
    timeoutMs: Number(fields.timeoutSeconds) > 0 ? Number(fields.timeoutSeconds) * 1000 : undefined,
    handshakeOnly: fields.handshakeOnly,
    oauthClient: id ? { id, secret: fields.clientSecret.trim() || undefined } : undefined,
  };
}

/** `Name: value` on each line, also as it is copied out of JSON or a curl command. `badLine` counts from 1. */
export function readHeaders(text: string): { headers: [string, string][]; badLine?: number } {
  const object = parseJson(text);
  if (isJsonObject(object))
    return { headers: Object.entries(object).map(([name, value]) => [name, String(value)]) };
  const headers: [string, string][] = [];
  for (const [index, typed] of text.split("\n").entries()) {
    const line = typed.trim();
    if (/^[{}]?$/.test(line)) continue;
    const [, name, value] =
      /^"([^"]+)"\s*:\s*"(.*)",?$/.exec(line) ??
      /^(?:-H|--header) +["']([^:]+):(.*)["'] *\\?$/.exec(line) ??
      /^([^:：=]+)[:：=](.*)$/.exec(line) ??
      [];
    if (name === undefined || value === undefined) return { headers, badLine: index + 1 };
    headers.push([name.trim(), value.trim()]);
  }
  return { headers };
}

/** People leave out the scheme. An address with a port is taken for a development server's. */
export function wholeAddress(typed: string): string {
  const url = typed.trim();
  if (!url || url.includes("://")) return url;
  return `${/^(localhost|\[|[\d.]+([:/]|$)|[^/]+:\d+(\/|$))/.test(url) ? "http" : "https"}://${url}`;
}

export function originOf(typed: string): string | undefined {
  const url = wholeAddress(typed);
  return URL.canParse(url) ? new URL(url).origin : undefined;
}
