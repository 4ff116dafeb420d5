import type { Failure } from "../../agent/failure.ts";
import type { CallFormat } from "../../agent/settings.ts";
import { DIALECT_NAMES, isDialectName, isProtocolName, XML_MODE } from "../../protocols/catalogue.ts";
import { parseWebUrl } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";

export interface SetupLink {
  endpoint?: string;
  model?: string;
  api?: string;
  format?: CallFormat;
  mcp: string[];
}

/** More would not be read by the person who has to accept them. */
const MAX_SERVERS = 8;

/** What a page's query asks for; `undefined` when it is no setup link. */
export function readSetupLink(search: string): { link: SetupLink } | { failure: Failure } | undefined {
  const parameters = new URLSearchParams(search);
  const [endpoint, model, api, protocol, dialect] = ["endpoint", "model", "api", "protocol", "dialect"].map(
    (name) => parameters.get(name)?.trim() || undefined,
  );
  const mcp = [...new Set(parameters.getAll("mcp").map((url) => url.trim()))].filter(Boolean);
  if (!endpoint && !model && !api && !protocol && !dialect && mcp.length === 0) return undefined;

  if (protocol !== undefined && !isProtocolName(protocol))
    return refusal(
      t`The setup link asks for the unknown protocol ${protocol}.`,
      t`Use protocol=xml or protocol=native.`,
    );
  if (dialect !== undefined && !isDialectName(dialect))
    return refusal(
      t`The setup link asks for the unknown dialect ${dialect}.`,
      t`Use one of these: ${DIALECT_NAMES.join(", ")}.`,
    );
  if (model && !endpoint)
    return refusal(
      t`The setup link names a model but no endpoint.`,
      t`Add endpoint= with the server's base URL.`,
    );
  if (api && !endpoint)
    return refusal(
      t`The setup link names an API but no endpoint.`,
      t`Add endpoint= with the server's base URL.`,
    );
  if (mcp.length > MAX_SERVERS)
    return refusal(
      t`The setup link names more than ${MAX_SERVERS} MCP servers.`,
      t`Add the others under Tools.`,
    );
  const addresses = endpoint ? [endpoint, ...mcp] : mcp;
  if (!addresses.every(isPlainWebAddress))
    return refusal(
      t`The setup link holds an address that is not http or https, or that has a password in it.`,
      t`Give each address in full, such as http://localhost:11434/v1. A link never carries a key.`,
    );
  const format =
    protocol || dialect ? { protocol: protocol ?? XML_MODE, ...(dialect && { dialect }) } : undefined;
  return { link: { endpoint, model, api, format, mcp } };
}

function isPlainWebAddress(address: string): boolean {
  const url = parseWebUrl(address);
  return url !== undefined && !url.username && !url.password;
}

function refusal(message: string, remedy: string): { failure: Failure } {
  return { failure: { code: "bad-setup-link", message, remedy } };
}
