import type { Grant } from "../../mcp/sign-in.ts";
import type { Credentials } from "../endpoints/credentials.ts";
import { serverStore } from "../mcp/server-store.ts";
import type { Profile } from "../profile/profile.ts";
import { bareSecrets, secretsOfEndpoint, secretsOfServer } from "../profile/secrets-of.ts";

/** Every credential that this browser holds, whether remembered or for this tab only. */
export async function storedSecrets(profile: Profile): Promise<string[]> {
  const [endpoints, servers, grants] = await Promise.all([
    profile.collection<Credentials>("endpoint-credentials").values(),
    serverStore(profile).list(),
    profile.collection<Grant>("mcp-grants").values(),
  ]);
  return [
    ...endpoints.flatMap(secretsOfEndpoint),
    ...servers.flatMap(secretsOfServer),
    ...grants.flatMap(({ client, tokens }) =>
      bareSecrets([client?.client_secret, tokens?.access_token, tokens?.refresh_token, tokens?.id_token]),
    ),
  ];
}
