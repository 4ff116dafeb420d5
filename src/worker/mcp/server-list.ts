import { FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { say } from "../../agent/say.ts";
import { bridgeTo, commandLineOf, relayOf } from "../../mcp/bridge.ts";
import type { ServerConnection } from "../../mcp/connection.ts";
import { checkServerConfig } from "../../mcp/server-config.ts";
import type { Grant } from "../../mcp/sign-in.ts";
import type { Host } from "../host.ts";
import { LiveServer, type LiveServerOptions } from "./live-server.ts";
import { nameFromCommand, nameFromUrl, uniqueName } from "./server-names.ts";
import { serverStore } from "./server-store.ts";
import type { ServerDraft, ServerView, StoredServer } from "./view.ts";

/** Away from the ports that model servers and development servers usually take. */
const FIRST_BRIDGE_PORT = 7801;
const BRIDGE_HELPS = ["mcp-cors", "mcp-header-not-allowed", "mcp-header-not-exposed", "mcp-mixed-content"];
const LOG_BATCH_MS = 200;

/** The profile's servers, each with a connection while it is switched on. */
export class ServerList {
  readonly #stored: ReturnType<typeof serverStore>;
  readonly #host: Host;
  readonly #options: LiveServerOptions;
  #live = new Map<string, LiveServer>();
  #logRevision = 0;
  #logTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#stored = serverStore(host.profile);
    this.#options = {
      grants: host.profile.collection<Grant>("mcp-grants"),
      onChange: () => host.publish("mcp-servers", this.views()),
      onTraffic: () => {
        if (this.#logTimer !== undefined) return;
        this.#logTimer = setTimeout(() => {
          this.#logTimer = undefined;
          host.publish("mcp-log-revision", ++this.#logRevision);
        }, LOG_BATCH_MS);
      },
    };
  }

  get all(): LiveServer[] {
    return [...this.#live.values()];
  }

  connections(): ServerConnection[] {
    return this.all.flatMap(({ connection }) => connection ?? []);
  }

  get(id: string): LiveServer {
    const server = this.#live.get(id);
    if (server) return server;
    throw new FailureError({
      code: "mcp-unknown-server",
      message: say`That MCP server has been removed.`,
      remedy: say`Add it again under Tools.`,
    });
  }

  /** Follows the profile, which other tabs change too. `restartId` gets a new connection in any case. */
  async sync(restartId?: string): Promise<void> {
    const stored = await this.#stored.list();
    const before = this.all;
    const next = stored.map((server) => {
      const live = this.#live.get(server.id);
      const isSame =
        live && server.id !== restartId && JSON.stringify(live.stored) === JSON.stringify(server);
      return isSame ? live : new LiveServer(server, this.#options, live?.log);
    });
    const gone = before.filter((server) => !next.includes(server));
    for (const server of gone) server.close();
    this.#live = new Map(next.map((server) => [server.stored.id, server]));
    if (gone.length > 0 || next.length !== before.length) this.#options.onChange();
  }

  /** Adds all of the drafts or, if one is unusable, none. Returns their ids. */
  async add(drafts: (ServerDraft & { enabled?: boolean })[]): Promise<string[]> {
    await this.sync();
    const known = this.all.map(({ stored }) => stored);
    const added = drafts.map((draft) => {
      const addedAt = Math.max(Date.now(), (known.at(-1)?.addedAt ?? 0) + 1);
      const server = { id: newId(), enabled: draft.enabled ?? true, addedAt, ...settle(draft, known) };
      known.push(server);
      return server;
    });
    for (const server of added) await this.#save(server);
    await this.sync();
    return added.map(({ id }) => id);
  }

  async change(id: string, change: Partial<StoredServer>): Promise<void> {
    const others = this.all.map(({ stored }) => stored).filter((other) => other.id !== id);
    const { stored } = this.get(id);
    const server = { ...stored, ...change, ...settle({ ...stored, ...change }, others) };
    if (server.url !== stored.url) {
      server.startCommand = change.startCommand;
      await this.#forgetGrants(id);
    }
    await this.#save(server);
    await this.sync(id);
  }

  async remove(id: string): Promise<void> {
    await this.#stored.delete(id);
    await this.signOut(id);
  }

  /** Undoes `remove`, but for the sign-in. */
  async restore(removed: StoredServer): Promise<void> {
    const taken = this.all.map(({ stored }) => stored.name);
    await this.#save({ ...removed, name: uniqueName(removed.name, taken) });
    await this.sync();
  }

  async signOut(id: string): Promise<void> {
    this.#live.get(id)?.close();
    await this.#forgetGrants(id);
    await this.sync(id);
  }

  /** The same for a server each time, so that the command on show is the one that is then used. */
  bridgeFor(server: StoredServer) {
    const port = freePort(this.all.map(({ stored }) => stored));
    return bridgeTo(commandLineOf(relayOf(server)), { port, key: server.id });
  }

  views(): ServerView[] {
    return this.all.map(({ stored, state, isSignedIn }) => {
      const { id, name, url, enabled, startCommand } = stored;
      const needsBridge = !startCommand && BRIDGE_HELPS.includes(state.failure?.code ?? "");
      const bridgeCommand = needsBridge ? this.bridgeFor(stored).startCommand : undefined;
      return { ...state, id, name, url, enabled, startCommand, isSignedIn, bridgeCommand };
    });
  }

  /** The user has chosen this address, so a setup link that names it need not ask again. */
  async #save(server: StoredServer): Promise<void> {
    await this.#host.profile.accept(server.url);
    await this.#stored.save(server);
  }

  async #forgetGrants(id: string): Promise<void> {
    const { grants } = this.#options;
    for (const [key] of await grants.entries(`${id} `)) await grants.delete(key);
  }
}

/** Gives a draft its name and, for a command, its bridge. Throws if it cannot work. */
function settle(draft: ServerDraft, others: readonly StoredServer[]) {
  const taken = others.map(({ name }) => name);
  const suggested = "url" in draft ? nameFromUrl(draft.url) : nameFromCommand(draft.commandLine);
  const name = uniqueName(draft.name.trim() || suggested, taken);
  const place =
    "url" in draft
      ? { url: draft.url.trim(), headers: draft.headers, oauthClient: draft.oauthClient }
      : bridgeTo(draft.commandLine.trim(), { port: freePort(others), key: newId(24) });
  const { timeoutMs, handshakeOnly, remember } = draft;
  const server = { name, timeoutMs, handshakeOnly, remember, ...place };
  checkServerConfig(server);
  return server;
}

function freePort(servers: readonly StoredServer[]): number {
  const used = new Set(servers.map(({ url }) => Number(new URL(url).port)));
  let port = FIRST_BRIDGE_PORT;
  while (used.has(port)) port++;
  return port;
}
