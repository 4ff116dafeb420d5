import type { Grant } from "../../mcp/sign-in.ts";
import type { Credentials } from "../endpoints/credentials.ts";
import type { StoredServer } from "../mcp/view.ts";
import type { Profile } from "../profile/profile.ts";

const SECRET_NAME = /key|auth|secret|passw|cookie|credential|signature|token/i;
/** Any header may carry a key. One of another name counts if it looks random, unlike a title or an address. */
const RANDOM_LOOKING = /^(?=.*\d)[\w+=.~-]{16,}$/;
/** Local servers take any key, and masking these would spoil model ids and ordinary text. */
const STAND_IN = /^(?:.{0,7}|lm-?studio|not-needed|anything|placeholder)$/i;

/** Every credential that this browser holds, whether remembered or for this tab only. */
export async function storedSecrets(profile: Profile): Promise<string[]> {
  const valuesOf = async <Value>(name: string) =>
    (await profile.collection<Value>(name).entries()).map(([, value]) => value);
  const [endpoints, servers, grants] = await Promise.all([
    valuesOf<Credentials>("endpoint-credentials"),
    valuesOf<StoredServer>("mcp-servers"),
    valuesOf<Grant>("mcp-grants"),
  ]);
  return [
    ...endpoints.flatMap(({ apiKey, headers }) => [apiKey, ...secretsAmong(Object.entries(headers))]),
    ...servers.flatMap(({ url, headers = {}, oauthClient }) => [
      oauthClient?.secret,
      ...secretsAmong([...Object.entries(headers), ...(URL.canParse(url) ? new URL(url).searchParams : [])]),
    ]),
    ...grants.flatMap(({ client, tokens }) => [
      client?.client_secret,
      tokens?.access_token,
      tokens?.refresh_token,
      tokens?.id_token,
    ]),
  ]
    .map((secret) => secret?.trim() ?? "")
    .filter((secret) => !STAND_IN.test(secret));
}

function secretsAmong(fields: [name: string, value: string][]): string[] {
  return fields
    .filter(([name, value]) => SECRET_NAME.test(name) || RANDOM_LOOKING.test(value))
    .map(([, value]) => value.replace(/^(?:Bearer|Basic|Token) +/i, ""));
}
