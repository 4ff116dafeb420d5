import { formerKeys } from "../profile/former-keys.ts";
import type { Profile } from "../profile/profile.ts";
import { secretsOfServer } from "../profile/secrets-of.ts";
import type { StoredServer } from "./view.ts";

type TabCredentials = Pick<StoredServer, "url" | "headers" | "oauthClient" | "lacksCredentials">;

/** The profile's servers. Credentials that are not to be remembered stay in this tab's memory. */
export function serverStore(profile: Profile) {
  const stored = profile.collection<StoredServer>("mcp-servers");
  const inTab = profile.collection<TabCredentials>("mcp-tab-credentials");

  async function put(server: StoredServer): Promise<void> {
    if (!isForgetful(server)) return stored.put(server.id, server);
    const { headers, oauthClient, ...open } = server;
    const { url, lacksCredentials } = server;
    await inTab.put(server.id, { url, headers, oauthClient, lacksCredentials }, { remember: false });
    await stored.put(server.id, {
      ...open,
      oauthClient: oauthClient && { id: oauthClient.id },
      lacksCredentials: hasCredentials(server) || lacksCredentials,
    });
  }

  return {
    /** Oldest first. */
    async list(): Promise<StoredServer[]> {
      const held = new Map(await inTab.entries());
      const servers = (await stored.entries()).map(([id, server]) => {
        const credentials = held.get(id);
        // If another tab has changed the server's address, these credentials must not go to the new one.
        return isForgetful(server) && credentials?.url === server.url
          ? { ...server, ...credentials }
          : server;
      });
      return servers.sort((a, b) => a.addedAt - b.addedAt);
    },

    async save(server: StoredServer): Promise<void> {
      await Promise.all([put(server), formerKeys(profile).add(secretsOfServer(server))]);
    },

    async delete(id: string): Promise<void> {
      await Promise.all([stored.delete(id), inTab.delete(id)]);
    },
  };
}

export function hasCredentials({ headers = {}, oauthClient }: Pick<StoredServer, "headers" | "oauthClient">) {
  return Object.keys(headers).length > 0 || oauthClient?.secret !== undefined;
}

/** A bridge's key is always stored, because we generated it and the user could not type it again. */
function isForgetful({ remember, startCommand }: StoredServer): boolean {
  return remember === false && startCommand === undefined;
}
