import { withoutUndefined } from "../../../agent/json.ts";
import type { Settings } from "../../../agent/settings.ts";
import type { ConversationData, NamedServer } from "../../../formats/conversation.ts";
import { shareableAddress, type UsedServer, usedServers } from "../../../formats/used-servers.ts";
import type { Host } from "../../host.ts";
import { keyOf } from "../../mcp/server-drafts.ts";
import { serverStore } from "../../mcp/server-store.ts";
import type { StoredServer } from "../../mcp/view.ts";

/** The server of this browser that a conversation means: the one of its name, or one that has been renamed since. */
export function serverFor(
  { name, key }: UsedServer,
  here: readonly StoredServer[],
): StoredServer | undefined {
  return here.find((server) => server.name === name) ?? here.find((server) => keyOf(server) === key);
}

/** For an export. A server that this browser lacks keeps the address that it came with, or is named only by the setups. */
export async function withServersNamed(host: Host, data: ConversationData): Promise<ConversationData> {
  const used = usedServers(data.setups);
  const here = await serverStore(host.profile).list();
  const servers = used.flatMap((server): NamedServer | NamedServer[] => {
    const { name } = server;
    const stored = serverFor(server, here);
    if (!stored) return data.conversation.servers?.find((named) => named.name === name) ?? [];
    const bridged = stored.startCommand === undefined ? undefined : true;
    return withoutUndefined({ name, url: shareableAddress(stored.url), bridged });
  });
  return servers.length > 0 ? { ...data, conversation: { ...data.conversation, servers } } : data;
}

/** For an import. Where either browser has renamed a server, the two keep its switches under different keys. */
export async function withSwitchesMoved(host: Host, data: ConversationData): Promise<ConversationData> {
  const here = await serverStore(host.profile).list();
  let { tools } = data.conversation.settings;
  for (const server of usedServers(data.setups))
    tools = moveSwitches(tools, server.key, keyOf(serverFor(server, here) ?? { name: server.name }));
  return {
    ...data,
    conversation: { ...data.conversation, settings: { ...data.conversation.settings, tools } },
  };
}

/** Moves the switches and wordings of a server's tools from one key of it to another. */
export function moveSwitches(tools: Settings["tools"], from: string, to: string): Settings["tools"] {
  const entries = Object.entries(tools);
  const isMoved = (key: string) => key.startsWith(`${from}/`);
  return Object.fromEntries([
    ...entries.filter(([key]) => !isMoved(key)),
    ...entries.flatMap(([key, setting]) =>
      isMoved(key) ? [[to + key.slice(from.length), setting] as const] : [],
    ),
  ]);
}
