import { type Failure, FailureError } from "../../agent/failure.ts";
import { newId } from "../../agent/id.ts";
import { say } from "../../agent/say.ts";
import { bridgeTo, commandLineOf, relayOf } from "../../mcp/bridge.ts";
import type { ServerConnection } from "../../mcp/connection.ts";
import type { Grant } from "../../mcp/sign-in.ts";
import type { Host } from "../host.ts";
import { takeLock } from "../locks.ts";
import { catalogHistory } from "./catalog-history.ts";
import { LiveServer, type LiveServerOptions } from "./live-server.ts";
import {
  commandOf,
  freePort,
  keyOf,
  namesFor,
  newBridge,
  settle,
  twinOf,
  renewedBy,
} from "./server-drafts.ts";
import { serverStore } from "./server-store.ts";
import type { ServerDraft, ServerView, StoredServer } from "./view.ts";

const BRIDGE_HELPS = ["mcp-cors", "mcp-header-not-allowed", "mcp-header-not-exposed", "mcp-mixed-content"];
const LOG_BATCH_MS = 200;

/** The profile's servers, each with a connection while it is switched on. */
export class ServerList {
  readonly history: ReturnType<typeof catalogHistory>;
  readonly #stored: ReturnType<typeof serverStore>;
  readonly #host: Host;
  readonly #options: LiveServerOptions;
  readonly #tabs = new BroadcastChannel("wireloupe-servers");
  /** The latest edit of the list. The next one waits for it. */
  #edits: Promise<unknown> = Promise.resolve();
  #live = new Map<string, LiveServer>();
  #logRevision = 0;
  #logTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: Host) {
    this.#host = host;
    this.#stored = serverStore(host.profile);
    this.history = catalogHistory(host.profile);
    this.#tabs.addEventListener("message", () => void this.sync());
    this.#options = {
      grants: host.profile.collection<Grant>("mcp-grants"),
      recordCatalog: this.history.record,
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

  /**
   * Adds all of the drafts or, if one is unusable, none. Returns their ids. A server that is here already is
   * not added again, but takes what its draft brings.
   */
  add(drafts: (ServerDraft & { enabled?: boolean })[]): Promise<string[]> {
    return this.#edit(async (known) => {
      const earlier = [...known];
      const servers = drafts.map((draft): StoredServer => {
        const twin = twinOf(draft, earlier);
        if (twin) return renewedBy(draft, twin);
        const addedAt = Math.max(Date.now(), (known.at(-1)?.addedAt ?? 0) + 1);
        const server = { id: newId(), enabled: draft.enabled ?? true, addedAt, ...settle(draft, known) };
        known.push(server);
        return server;
      });
      for (const server of servers) await this.#save(server);
      return servers.map(({ id }) => id);
    });
  }

  /** Another `commandLine` gets a new bridge. */
  change(id: string, change: Partial<StoredServer>): Promise<void> {
    return this.#edit(async (known) => {
      const { stored } = this.get(id);
      const { commandLine = commandOf(stored) } = change;
      const isNewCommand =
        commandLine !== undefined && commandLine !== commandOf(stored) && !change.startCommand;
      const wanted = isNewCommand ? { ...change, ...newBridge(commandLine, known) } : change;
      const others = known.filter((other) => other.id !== id);
      const server = { ...stored, ...wanted, ...settle({ ...stored, ...wanted }, others, keyOf(stored)) };
      if ("headers" in wanted) server.lacksCredentials = undefined;
      if (server.url !== stored.url) {
        server.startCommand = wanted.startCommand;
        server.commandLine = wanted.startCommand && wanted.commandLine;
        await Promise.all([this.#forgetGrants(id), this.#forgetApprovals(id)]);
      }
      await this.#save(server);
    }, id);
  }

  remove(id: string): Promise<void> {
    return this.#edit(async () => {
      this.#live.get(id)?.close();
      await Promise.all([this.#stored.delete(id), this.#forgetGrants(id)]);
      await this.history.delete(id);
    });
  }

  /** Undoes `remove`, but for the sign-in and the history. */
  restore(removed: StoredServer): Promise<void> {
    return this.#edit(async (known) => {
      if (known.some(({ id }) => id === removed.id)) return;
      const names = namesFor(removed.name, known, keyOf(removed));
      // Its switches have passed to a server that took its name meanwhile, so it must ask again.
      if (keyOf(names) !== keyOf(removed)) await this.#forgetApprovals(removed.id);
      await this.#save({ ...removed, ...names });
    });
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
    return this.all.map(({ stored, state, review, isSignedIn }) => {
      const { id, name, url, enabled, startCommand } = stored;
      const needsBridge = !startCommand && BRIDGE_HELPS.includes(state.failure?.code ?? "");
      const bridgeCommand = needsBridge ? this.bridgeFor(stored).startCommand : undefined;
      const failure = state.failure && explained(state.failure, stored);
      return {
        ...state,
        ...review,
        failure,
        id,
        name,
        url,
        enabled,
        startCommand,
        isSignedIn,
        bridgeCommand,
      };
    });
  }

  /** Edits take turns, in all tabs, and each starts from the list as it is then. */
  #edit<Result>(edit: (known: StoredServer[]) => Promise<Result>, restartId?: string): Promise<Result> {
    const edited = this.#edits.then(async () => {
      const lock = await takeLock("wireloupe-servers");
      try {
        await this.sync();
        const result = await edit(this.all.map(({ stored }) => stored));
        await this.sync(restartId);
        this.#tabs.postMessage("changed");
        return result;
      } finally {
        lock?.release();
      }
    });
    this.#edits = Promise.allSettled([edited]);
    return edited;
  }

  /** The user has chosen this address, so a setup link that names it need not ask again. */
  async #save(server: StoredServer): Promise<void> {
    await this.#host.profile.accept(server.url);
    await this.#stored.save(server);
  }

  /** An address can come back, as a bridge's port does, with another program behind it. */
  async #forgetApprovals(id: string): Promise<void> {
    const { approvals } = this.#host.profile;
    for (const [key] of await approvals.entries(`mcp ${id} `)) await approvals.delete(key);
  }

  async #forgetGrants(id: string): Promise<void> {
    const { grants } = this.#options;
    for (const [key] of await grants.entries(`${id} `)) await grants.delete(key);
  }
}

/** A refusal is no surprise when the page itself has dropped the token. */
function explained(failure: Failure, { name, lacksCredentials }: StoredServer): Failure {
  if (!lacksCredentials || failure.code !== "mcp-unauthorized") return failure;
  return {
    code: "mcp-credentials-forgotten",
    message: say`The token or headers of ${name} were not remembered, so this tab does not have them.`,
    remedy: say`Press Edit and enter them again. Remember on this device keeps them.`,
  };
}
