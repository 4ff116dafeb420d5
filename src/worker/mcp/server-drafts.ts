import { newId } from "../../agent/id.ts";
import { sortedJson } from "../../agent/json.ts";
import { bridgeTo } from "../../mcp/bridge.ts";
import { checkServerConfig } from "../../mcp/server-config.ts";
import { nameFromCommand, nameFromUrl, uniqueName } from "./server-names.ts";
import { hasCredentials } from "./server-store.ts";
import type { ServerDraft, StoredServer } from "./view.ts";

/** Away from the ports that model servers and development servers usually take. */
const FIRST_BRIDGE_PORT = 7801;

type Names = Pick<StoredServer, "name" | "key">;

/** Gives a draft its names and, for a command, its bridge. `key` is that of a stored server. Throws if it cannot work. */
export function settle(draft: ServerDraft, others: readonly StoredServer[], key?: string) {
  const suggested = "url" in draft ? nameFromUrl(draft.url) : nameFromCommand(draft.commandLine);
  const place =
    "url" in draft
      ? { url: draft.url.trim(), headers: draft.headers, oauthClient: draft.oauthClient }
      : newBridge(draft.commandLine, others);
  const { timeoutMs, handshakeOnly, remember } = draft;
  const names = namesFor(draft.name.trim() || suggested, others, key);
  const server = { ...names, timeoutMs, handshakeOnly, remember, ...place };
  checkServerConfig(server);
  return server;
}

/** No two servers share a name, or a key: one that takes a renamed server's old name does not get its switches. */
export function namesFor(wanted: string, others: readonly Names[], wantedKey?: string): Names {
  const name = uniqueName(
    wanted,
    others.map((other) => other.name),
  );
  const key = uniqueName(wantedKey ?? name, others.map(keyOf));
  return { name, key: key === name ? undefined : key };
}

export function keyOf({ name, key }: Names): string {
  return key ?? name;
}

/** The command that a server's bridge runs. */
export function commandOf({ commandLine, startCommand }: StoredServer): string | undefined {
  return commandLine ?? (startCommand && /^.*? -- (.*)$/s.exec(startCommand)?.[1]);
}

/**
 * The stored server that a draft describes. The same address under another name is a second server, as for a
 * second account, unless the draft has no name or comes from a config, and its headers are the same too.
 */
export function twinOf(draft: ServerDraft, known: readonly StoredServer[]): StoredServer | undefined {
  const name = uniqueName(draft.name, []);
  return known.find((server) => {
    const isNamed = name === server.name || name === server.key;
    const isNameFree = name === "" || draft.isFromConfig === true;
    if (!("url" in draft)) return draft.commandLine.trim() === commandOf(server) && (isNamed || isNameFree);
    const hasSameHeaders = sortedJson(draft.headers ?? {}) === sortedJson(server.headers ?? {});
    return draft.url.trim() === server.url && (isNamed || (isNameFree && hasSameHeaders));
  });
}

/** A server with what its twin brings: any credentials and, from the form, what that showed. */
export function renewedBy(draft: ServerDraft, server: StoredServer): StoredServer {
  const { timeoutMs, handshakeOnly } = draft;
  const renewed = draft.isFromConfig ? server : { ...server, enabled: true, timeoutMs, handshakeOnly };
  if (!("url" in draft) || !hasCredentials(draft)) return renewed;
  const { headers, oauthClient, remember } = draft;
  checkServerConfig({ ...renewed, headers });
  return { ...renewed, headers, oauthClient, remember, lacksCredentials: undefined };
}

export function newBridge(commandLine: string, servers: readonly StoredServer[]) {
  return bridgeTo(commandLine.trim(), { port: freePort(servers), key: newId(24) });
}

export function freePort(servers: readonly StoredServer[]): number {
  const used = new Set(servers.map(({ url }) => Number(new URL(url).port)));
  let port = FIRST_BRIDGE_PORT;
  while (used.has(port)) port++;
  return port;
}
