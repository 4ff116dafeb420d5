import { FailureError } from "../../../agent/failure.ts";
import { say } from "../../../agent/say.ts";
import { toolKey } from "../../../agent/tool.ts";
import { isMasked, type UsedServer } from "../../../formats/used-servers.ts";
import type { LoadedConversation } from "../../conversations/loaded-conversation.ts";
import type { Host } from "../../host.ts";
import { loadMcp } from "../../mcp/load.ts";
import { keyOf } from "../../mcp/server-drafts.ts";
import { serverStore } from "../../mcp/server-store.ts";
import { lackedBy, missingServers, serversOf, sharedTools } from "./missing-servers.ts";
import { moveSwitches, serverFor } from "./named-servers.ts";

/**
 * What to do about a server that a conversation used and this browser lacks. Each choice changes only that
 * conversation's settings, and is not carried to new ones.
 */
export default function handoverFeature(host: Host) {
  const stored = serverStore(host.profile);
  /** The latest attempt to connect. Until it ends, its server is neither here nor missing. */
  let attempt: Promise<unknown> = Promise.resolve();

  /** Does nothing if the open branch no longer has that server, as after a switch in another tab. */
  function forServer<Rest extends unknown[]>(
    act: (conversation: LoadedConversation, server: UsedServer, ...rest: Rest) => Promise<void> | void,
  ) {
    return async (id: string, name: string, ...rest: Rest): Promise<void> => {
      const conversation = await host.conversations.get(id);
      const server = serversOf(conversation).find((used) => used.name === name);
      if (server) await act(conversation, server, ...rest);
    };
  }

  /** Gives its id. An address that does not lead to the server leaves nothing behind, so that it can be corrected. */
  async function addServer(
    conversation: LoadedConversation,
    server: UsedServer,
    url: string,
  ): Promise<string> {
    const { api: mcp, listTools } = await host.lazyFeature(loadMcp);
    await mcp.add({ name: server.name, url });
    // It waits until the servers have answered.
    await listTools(conversation.toolScope());
    const view = (await mcp.check()).findLast((other) => other.url === url);
    if (!view) throw notThatServer(server);
    // The remedy for these is on the server's card.
    const wantsMore = view.signInUrl ?? view.bridgeCommand ?? view.failure?.code === "mcp-unauthorized";
    const isWrong = view.catalog ? sharedTools(view, server) === 0 : view.failure && !wantsMore;
    if (!isWrong) return view.id;
    await mcp.remove(view.id);
    throw view.failure ? new FailureError(view.failure) : notThatServer(server);
  }

  /** From now on the conversation's tools are this server's own, with the switches that they had. */
  async function adopt(conversation: LoadedConversation, server: UsedServer, id: string, name?: string) {
    const { api: mcp } = await host.lazyFeature(loadMcp);
    const view = (await mcp.check()).find((other) => other.id === id);
    if (name !== undefined || !view?.enabled) await mcp.change(id, { enabled: true, ...(name && { name }) });
    const key = keyOf(mcp.settings(id));
    const { tools, userTools } = conversation.header.settings;
    conversation.changeSettings({
      tools: moveSwitches(moveSwitches(tools, server.name, key), server.key, key),
      // They would hide the server's own.
      userTools: userTools.filter((tool) => tool.server !== server.name || tool.body.kind !== "canned"),
    });
  }

  async function lackingTools(server: UsedServer) {
    const id = serverFor(server, await stored.list())?.id;
    const views = await (await host.lazyFeature(loadMcp)).api.check();
    return lackedBy(
      views.find((view) => view.id === id),
      server.tools,
    );
  }

  const api = {
    async missing(id: string) {
      await attempt;
      return missingServers(host, await host.conversations.get(id));
    },

    /** Without an address, switches on the server that is here. */
    connect: forServer(async (conversation, server, typed?: string) => {
      const url = typed?.trim() ?? "";
      if (isMasked(url)) throw maskedAddress();
      const here = await stored.list();
      const known = serverFor(server, here);
      const holder = here.find((other) => other.url === url);
      if (!known && holder) throw addressTaken(holder.name);
      const found = known ? Promise.resolve(known.id) : addServer(conversation, server, url);
      attempt = Promise.allSettled([found]);
      await adopt(conversation, server, await found);
    }),

    /** Gives a server of this browser the conversation's name for it, since the calls in the history say that name. */
    useLookAlike: forServer((conversation, server, id: string) =>
      adopt(conversation, server, id, server.name),
    ),

    /** Canned tools take the place of those that are lacking, each with the last result that the open branch has of it. */
    useRecorded: forServer(async (conversation, server) => {
      const { cannedTools } = await import("../../../formats/capture/canned-tools.ts");
      const definitions = (await lackingTools(server)).map(({ serverKey: _key, ...tool }) => tool);
      const { userTools } = conversation.header.settings;
      const lacking = new Set(definitions.map(toolKey));
      for (const tool of userTools) lacking.delete(toolKey(tool));
      const canned = cannedTools(definitions, conversation.branch(), NOT_RECORDED);
      conversation.changeSettings({
        userTools: [...userTools, ...canned.filter((tool) => lacking.has(toolKey(tool)))],
      });
    }),

    /** Switches them off, so that their absence is the user's choice. */
    goWithout: forServer(async (conversation, server) => {
      const keys = (await lackingTools(server)).map(toolKey);
      const { tools } = conversation.header.settings;
      const off = keys.map((key) => [key, { ...tools[key], enabled: false }] as const);
      conversation.changeSettings({ tools: { ...tools, ...Object.fromEntries(off) } });
    }),
  };
  return { api };
}

const NOT_RECORDED = "This tool's server is not connected, and the conversation holds no result of it.";

function maskedAddress(): FailureError {
  return new FailureError({
    code: "mcp-bad-url",
    message: say`Part of this address was masked, because it may be a key.`,
    remedy: say`Put your own in place of the dots.`,
  });
}

function addressTaken(name: string): FailureError {
  return new FailureError({
    code: "mcp-other-server",
    message: say`This address is already that of your server ${name}.`,
    remedy: say`If it is the same server, switch it on and rename it. Otherwise enter another address.`,
  });
}

function notThatServer({ name }: UsedServer): FailureError {
  return new FailureError({
    code: "mcp-other-server",
    message: say`The server at this address has none of the tools of ${name}.`,
    remedy: say`Check the address, above all its port.`,
  });
}
