import { isCredentialName, withoutScheme } from "../../agent/masker.ts";
import { splitWords } from "../../mcp/bridge.ts";
import type { Grant } from "../../mcp/sign-in.ts";
import type { Credentials } from "../endpoints/credentials.ts";
import { serverStore } from "../mcp/server-store.ts";
import type { StoredServer } from "../mcp/view.ts";
import type { Profile } from "../profile/profile.ts";

type Field = [name: string, value: string];

/** Any header may carry a key. One of another name counts if it looks random, unlike a title or an address. */
const RANDOM_LOOKING = /^(?=.*\d)[\w+=.~-]{16,}$/;
/** Never a secret, like `bearer` in `--auth bearer`. Masking such a word would damage a snapshot's keys. */
const SHORT_WORD = /^[a-z]{1,7}$/i;

/** Every credential that this browser holds, whether remembered or for this tab only. */
export async function storedSecrets(profile: Profile): Promise<string[]> {
  const [endpoints, servers, grants] = await Promise.all([
    profile.collection<Credentials>("endpoint-credentials").values(),
    serverStore(profile).list(),
    profile.collection<Grant>("mcp-grants").values(),
  ]);
  return [
    ...endpoints.flatMap(({ apiKey, headers }) => [apiKey, ...secretsAmong(Object.entries(headers))]),
    ...servers.flatMap(secretsOfServer),
    ...grants.flatMap(({ client, tokens }) => [
      client?.client_secret,
      tokens?.access_token,
      tokens?.refresh_token,
      tokens?.id_token,
    ]),
  ]
    .map((secret) => withoutScheme(secret ?? ""))
    .filter((secret) => !SHORT_WORD.test(secret));
}

function secretsOfServer({ url, headers = {}, oauthClient, startCommand = "" }: StoredServer) {
  const fields = [...Object.entries(headers), ...fieldsOfAddress(url), ...fieldsOfCommand(startCommand)];
  return [oauthClient?.secret, ...secretsAmong(fields)];
}

/** Hosted servers often have the key as a step of the path. */
function fieldsOfAddress(address: string): Field[] {
  if (!URL.canParse(address)) return [];
  const { password, pathname, searchParams } = new URL(address);
  return [["password", password], ...searchParams, ...pathname.split("/").map((step): Field => ["", step])];
}

/** A bridge's command holds the variables, options and headers of the server behind it. */
function fieldsOfCommand(command: string): Field[] {
  const words = splitWords(command);
  return words.flatMap((word, at): Field[] => {
    const [, name, value] = /^([\w-]+)(?:=|: )(.*)$/s.exec(word) ?? [];
    const option = words[at - 1]?.startsWith("--") ? words[at - 1] : undefined;
    const field: Field = name && value ? [name, value] : [option ?? "", word];
    return [field, ...fieldsOfAddress(field[1])];
  });
}

function secretsAmong(fields: Field[]): string[] {
  return fields
    .filter(
      ([name, value]) => isCredentialName(name) || (RANDOM_LOOKING.test(value) && (name || isJumbled(value))),
    )
    .map(([, value]) => value);
}

/** A word with no name of its own may be a program, such as `weather-server-v2.py`, which is no secret. */
function isJumbled(word: string): boolean {
  return word.split(/\d+/).length > 3;
}
