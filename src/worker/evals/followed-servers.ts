import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import {
  fingerprintsOf,
  followServer,
  type RunnableSuite,
  type ServerTools,
} from "../../evals/follow-server.ts";
import type { Suite } from "../../evals/suite.ts";
import { isMasked, shareableAddress } from "../../formats/used-servers.ts";
import type { Host } from "../host.ts";
import { loadMcp } from "../mcp/load.ts";
import type { StoredServer } from "../mcp/view.ts";

type Followed = NonNullable<Suite["server"]>;

/** Ties suites to this browser's MCP servers. */
export function followedServers(host: Host) {
  const mcp = () => host.lazyFeature(loadMcp);

  /** A colleague has the server under its name at another address, and its author may have renamed it. */
  async function find({ name, url }: Followed): Promise<StoredServer | undefined> {
    const known = await (await mcp()).storedServers();
    const named = known.find((server) => server.name === name) ?? known.find(({ key }) => key === name);
    return named ?? known.find((server) => publicAddress(server) === url && url !== undefined);
  }

  async function require(followed: Followed): Promise<StoredServer> {
    const server = await find(followed);
    if (server) return server;
    throw new FailureError({
      code: "suite-server-missing",
      message: say`This suite follows the MCP server ${followed.name}, which this browser does not have.`,
      remedy: say`Add the server under that name.`,
    });
  }

  const toolsOf = async (serverId: string): Promise<ServerTools> => (await mcp()).currentTools(serverId);

  return {
    find,

    /** What a suite says of a server in order to follow it from now on. */
    async describe(serverId: string): Promise<Followed> {
      const { name, tools } = await toolsOf(serverId);
      const url = publicAddress((await mcp()).api.settings(serverId));
      return { name, ...(url && { url }), seen: fingerprintsOf(tools) };
    },

    /** With the tools that its server has at this moment. Throws if that cannot be asked. */
    async runnable(suite: Suite): Promise<RunnableSuite> {
      return suite.server ? followServer(suite, await toolsOf((await require(suite.server)).id)) : suite;
    },
  };
}

/** A query or a long step of the path may hold a key, and a bridge's port means nothing in another browser. */
function publicAddress({ url, startCommand }: StoredServer): string | undefined {
  const { origin, pathname } = new URL(url);
  const address = shareableAddress(origin + pathname);
  return startCommand || isMasked(address) ? undefined : address;
}
