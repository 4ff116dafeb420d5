import { FailureError } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import { parseWebUrl } from "../agent/web-url.ts";

/** How to reach one MCP server. It holds credentials. */
export interface ServerConfig {
  /** What models call the server. */
  name: string;
  url: string;
  /** Sent to the server's own origin only. */
  headers?: Record<string, string>;
  /** How long a request may stay silent. Progress restarts it, and a question to the user pauses it. */
  timeoutMs?: number;
  /** Opens with the `initialize` of 2025-11-25, even if the server also speaks 2026-07-28. */
  handshakeOnly?: boolean;
  /** For servers that register no clients: a client id, or the https address of a client metadata document. */
  oauthClient?: { id: string; secret?: string };
}

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7E\xA0-\xFF]*$/;

/** Throws a `FailureError` for anything that `fetch` would refuse with a bare `TypeError`. */
export function checkServerConfig({ name, url, headers = {} }: ServerConfig): void {
  if (!name?.trim() || /[/<>\n]/.test(name))
    throw new FailureError({
      code: "mcp-bad-name",
      message: say`A server needs a name without slashes or angle brackets.`,
      remedy: say`Choose a short one, such as weather.`,
    });
  const address = parseWebUrl(url);
  if (!address)
    throw new FailureError({
      code: "mcp-bad-url",
      message: say`The address of the MCP server ${name} is not an http or https URL.`,
      remedy: say`Give the whole address, such as http://127.0.0.1:3001/mcp.`,
    });
  if (address.username || address.password)
    throw new FailureError({
      code: "mcp-bad-url",
      message: say`The address of the MCP server ${name} holds a user name or password.`,
      remedy: say`Send them in an Authorization header instead.`,
    });
  for (const [header, value] of Object.entries(headers)) {
    if (HEADER_NAME.test(header) && HEADER_VALUE.test(value)) continue;
    throw new FailureError({
      code: "mcp-bad-header",
      message: say`The header ${header.split(/[\s:]/)[0] ?? ""} holds a character that HTTP does not allow.`,
      remedy: say`Look for a line break, a full-width character or a space in the header's name.`,
    });
  }
}
