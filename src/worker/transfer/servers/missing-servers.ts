import { type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import type { NamedServer } from "../../../formats/conversation.ts";
import { type UsedServer, usedServers } from "../../../formats/used-servers.ts";
import { isCapture } from "../../conversations/is-capture.ts";
import type { LoadedConversation } from "../../conversations/loaded-conversation.ts";
import type { Host } from "../../host.ts";
import { loadMcp } from "../../mcp/load.ts";
import { serverStore } from "../../mcp/server-store.ts";
import type { ServerView } from "../../mcp/view.ts";
import { serverFor } from "./named-servers.ts";

/** A server that a conversation used, and whose tools its next turn would not get. */
export interface MissingServer extends Partial<NamedServer> {
  name: string;
  /** Of the tools that are lacking. */
  toolCount: number;
  /** `different`: the server of its name lacks some of its tools. `hidden`: it is there, behind canned tools. */
  state: "absent" | "off" | "failing" | "different" | "hidden";
  /** Canned tools stand in for its own. */
  isRecorded: boolean;
  /** A connected server of another name that has most of its tools. */
  lookAlike?: { id: string; name: string; toolCount: number };
}

/** The servers of the open branch. Another agent's and a trial's were never connected here. */
export function serversOf(conversation: LoadedConversation): UsedServer[] {
  const { origin } = conversation.header;
  if (isCapture(origin) || origin?.format === "evaluation") return [];
  const ids = conversation.branch().flatMap(({ turn }) => turn?.setupId ?? []);
  // Each setup once, at its last use.
  const inOrder = [...new Set(ids.reverse())].reverse();
  return usedServers(inOrder.flatMap((id) => conversation.setups.get(id) ?? []));
}

export async function missingServers(host: Host, conversation: LoadedConversation): Promise<MissingServer[]> {
  const used = serversOf(conversation);
  if (used.length === 0) return [];
  const [views, stored] = await Promise.all([
    host.lazyFeature(loadMcp).then(({ api }) => api.check()),
    serverStore(host.profile).list(),
  ]);
  const viewOf = (server: UsedServer) => views.find(({ id }) => id === serverFor(server, stored)?.id);
  const unused = views.filter((view) => !used.some((server) => viewOf(server) === view));
  const { settings, servers: named = [] } = conversation.header;
  const standIns = new Set(settings.userTools.map(toolKey));

  return used.flatMap((server): MissingServer[] => {
    const { name, key, tools } = server;
    const isOff = (tool: string) =>
      [name, key].some((at) => settings.tools[`${at}/${tool}`]?.enabled === false);
    const view = viewOf(server);
    const wanted = tools.filter((tool) => !isOff(tool.name));
    const lacking = lackedBy(view, wanted);
    const concerned = lacking.length > 0 ? lacking : wanted;
    const isRecorded = concerned.every((tool) => standIns.has(toolKey(tool)));
    const state = lacking.length > 0 ? stateOf(view) : isRecorded && "hidden";
    if (wanted.length === 0 || !state) return [];
    const lookAlike = unused
      .map((other) => ({ id: other.id, name: other.name, toolCount: sharedTools(other, server) }))
      .sort((a, b) => b.toolCount - a.toolCount)
      .find(({ toolCount }) => state === "absent" && toolCount * 2 > tools.length);
    const place = named.find((other) => other.name === name);
    return [{ ...place, name, toolCount: concerned.length, state, isRecorded, lookAlike }];
  });
}

/** Why a server gives none of some tools. Undefined while it is still opening. */
function stateOf(view: ServerView | undefined): MissingServer["state"] | undefined {
  if (!view) return "absent";
  if (!view.enabled) return "off";
  if (view.catalog) return "different";
  return view.failure || view.signInUrl ? "failing" : undefined;
}

export function lackedBy(view: ServerView | undefined, tools: readonly ToolDefinition[]): ToolDefinition[] {
  const names = new Set(view?.catalog?.tools.map(({ name }) => name));
  return tools.filter(({ name }) => !names.has(name));
}

export function sharedTools(view: ServerView, { tools }: UsedServer): number {
  return tools.length - lackedBy(view, tools).length;
}
