import { FailureError } from "../../agent/failure.ts";
import { settingKey } from "../../agent/tool.ts";
import type { Attachable } from "../../mcp/attachables.ts";
import { commandLineOf } from "../../mcp/bridge.ts";
import type { Elicit } from "../../mcp/call.ts";
import type { ImportedConfig } from "../../mcp/config/read-config.ts";
import type { ConfiguredServer } from "../../mcp/config/read-entry.ts";
import type { AttachedPart } from "../../mcp/content.ts";
import type { ServerConfig } from "../../mcp/server-config.ts";
import type { AvailableTool, Host, ToolSource } from "../host.ts";
import { currentTools, switchedOff } from "./current-tools.ts";
import { commandOf, twinOf } from "./server-drafts.ts";
import { ServerList } from "./server-list.ts";
import { CALLBACK_URL, listenForSignIns } from "./sign-in-callback.ts";
import type { ServerDraft, ServerView, StoredServer, TrafficFilter } from "./view.ts";

const loadReport = () => import("./server-report.ts");

export default function mcpFeature(host: Host) {
  const servers = new ServerList(host);
  const previews = new Map<string, AbortController>();
  listenForSignIns(() => servers.connections());

  const elicitIn =
    (conversationId?: string): Elicit =>
    (question, signal, toolCallId) =>
      host.ask("elicitation", question, { conversationId, toolCallId, signal });

  async function readConfig(text: string, values?: Record<string, string>): Promise<ImportedConfig> {
    return (await import("../../mcp/config/read-config.ts")).readConfig(text, values);
  }

  const api = {
    /** Begins to connect or refresh those that are switched on. The topic `mcp-servers` tells the rest. */
    async check(): Promise<ServerView[]> {
      await servers.sync();
      for (const server of servers.all) void server.settled();
      return servers.views();
    },

    /** Gives its id. */
    async add(draft: ServerDraft): Promise<string> {
      const [id = ""] = await servers.add([draft]);
      return id;
    },

    /** For a setup link, once the user has accepted it. Rejects with the reason if the server is unusable. */
    async addFromLink(url: string): Promise<void> {
      await host.profile.requireAccepted(url);
      await servers.sync();
      const known = servers.all.find(({ stored }) => stored.url === url.trim())?.stored;
      if (known && !known.enabled) await servers.change(known.id, { enabled: true });
      const [id = ""] = known ? [known.id] : await servers.add([{ name: "", url }]);
      const server = servers.get(id);
      await server.settled();
      if (server.state.failure) throw new FailureError(server.state.failure);
    },

    /** `knownAs` has, for each of its servers, the name under which that is here already. */
    async readConfig(text: string) {
      const [config] = await Promise.all([readConfig(text), servers.sync()]);
      const known = servers.all.map(({ stored }) => stored);
      return { ...config, knownAs: config.servers.map((server) => twinOf(draftOf(server), known)?.name) };
    },

    /** `chosen` are indices into the config's servers. */
    async addFromConfig(text: string, values: Record<string, string>, chosen: number[], remember?: boolean) {
      const config = await readConfig(text, values);
      const drafts = config.servers.filter((_, index) => chosen.includes(index)).map(draftOf);
      await servers.add(drafts.map((draft) => ({ ...draft, remember })));
    },

    /** With its credentials, for the form that edits them. */
    settings(id: string): StoredServer {
      const { stored } = servers.get(id);
      return { ...stored, commandLine: commandOf(stored) };
    },
    callbackUrl: (): string => CALLBACK_URL,
    change: (
      id: string,
      change: Partial<ServerConfig & Pick<StoredServer, "enabled" | "remember" | "commandLine">>,
    ): Promise<void> => servers.change(id, change),
    useBridge: (id: string): Promise<void> => servers.change(id, servers.bridgeFor(servers.get(id).stored)),
    restart: (id: string): Promise<void> => servers.sync(id),
    signOut: (id: string): Promise<void> => servers.signOut(id),
    remove: (id: string): Promise<void> => servers.remove(id),
    restore: (removed: StoredServer): Promise<void> => servers.restore(removed),
    traffic: (id: string, filter: TrafficFilter) => servers.get(id).log.list(filter),
    exchange: (id: string, serial: number) => servers.get(id).log.get(serial),
    tokensOf: async (parts: AttachedPart[]) => (await loadReport()).tokensOf(parts),

    async cost(id: string) {
      const { catalog } = servers.get(id).state;
      return catalog && (await loadReport()).costOf(catalog);
    },

    /** Undefined until the server has been connected once. */
    async changes(id: string) {
      const history = await servers.history.get(id);
      return history && (await loadReport()).changesOf(history);
    },

    /** A question that the server asks meanwhile is pending with `previewId` as its `toolCallId`. */
    async fetchAttachable(id: string, attachable: Attachable, previewId: string): Promise<AttachedPart[]> {
      const { connection, stored } = servers.get(id);
      if (!connection) throw switchedOff(stored.name);
      const preview = new AbortController();
      previews.set(previewId, preview);
      const elicit: Elicit = (question, signal) => elicitIn()(question, signal, previewId);
      const { fetchAttachable } = await import("./sdk.ts");
      return fetchAttachable(connection, attachable, { elicit, signal: preview.signal }).finally(() =>
        previews.delete(previewId),
      );
    },

    abandonPreview: (previewId: string): void => previews.get(previewId)?.abort(),
  };

  const listTools: ToolSource = async (scope) => {
    const { conversationId, isForeign } = scope;
    await servers.sync();
    await Promise.all(servers.all.map((server) => server.settled()));
    const connections = servers.connections();
    if (connections.length === 0) return { tools: [] };

    const { resourceTool, serverTools } = await import("./sdk.ts");
    const elicit = elicitIn(conversationId);
    const offer = { source: "mcp", onByDefault: !isForeign, asks: "yes" } as const;
    const tools = servers.all.flatMap(({ connection, stored }): AvailableTool[] =>
      (connection ? serverTools(connection, elicit) : []).map((tool) => ({
        ...offer,
        tool: { ...tool, serverKey: stored.key },
        grantKey: `mcp ${identityOf(stored)} ${tool.name}`,
      })),
    );
    const reader = resourceTool(connections, elicit);
    const identities = servers.all.map(({ stored }) => identityOf(stored)).join(" ");
    if (reader) tools.push({ ...offer, tool: reader, grantKey: `mcp-resources ${identities}` });
    const instructions = connections.flatMap(({ server, state }) =>
      state.catalog?.instructions ? [[server.name, state.catalog.instructions] as const] : [],
    );
    const listed = servers.all;
    const followed = tools.map((entry): AvailableTool => ({
      ...entry,
      async current() {
        await servers.sync();
        if (listed.every((server) => servers.all.includes(server))) return entry;
        return (await listTools(scope)).tools.find(({ tool }) => settingKey(tool) === settingKey(entry.tool));
      },
    }));
    return { tools: followed, serverInstructions: Object.fromEntries(instructions) };
  };

  /** Not yet masked, so only for an export's guard. */
  function trafficOf(id: string) {
    const { stored, log } = servers.get(id);
    return { server: stored.name, exchanges: log.toFile() };
  }

  return {
    api,
    trafficOf,
    listTools,
    storedServers: () => servers.sync().then(() => servers.all.map(({ stored }) => stored)),
    currentTools: (id: string) => servers.sync().then(() => currentTools(servers.get(id))),
  };
}

function draftOf(server: ConfiguredServer): ServerDraft & { enabled: boolean } {
  const draft = server.kind === "stdio" ? { ...server, commandLine: commandLineOf(server.launch) } : server;
  return { ...draft, isFromConfig: true };
}

/**
 * Approvals are kept under both id and address, since an address can change and a port can pass to
 * another bridge.
 */
function identityOf({ id, url }: StoredServer): string {
  return `${id} ${url}`;
}
