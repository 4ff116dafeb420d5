import { isCredentialName, withoutScheme } from "../../agent/masker.ts";
import { splitWords } from "../../mcp/bridge.ts";
import type { StoredServer } from "../mcp/view.ts";

type Field = [name: string, value: string];

/** Any header may carry a key. One of another name counts if it looks random, unlike a title or an address. */
const RANDOM_LOOKING = /^(?=.*\d)[\w+=.~-]{16,}$/;
/** Never a secret, like `bearer` in `--auth bearer`. Masking such a word would damage a snapshot's keys. */
const SHORT_WORD = /^[a-z]{1,7}$/i;

export function secretsOfEndpoint({ apiKey, headers }: { apiKey: string; headers: Record<string, string> }) {
  return bareSecrets([apiKey, ...secretsAmong(Object.entries(headers))]);
}

export function secretsOfServer({ url, headers = {}, oauthClient, startCommand = "" }: StoredServer) {
  const fields = [...Object.entries(headers), ...fieldsOfAddress(url), ...fieldsOfCommand(startCommand)];
  return bareSecrets([oauthClient?.secret, ...secretsAmong(fields)]);
}

export function bareSecrets(values: (string | undefined)[]): string[] {
  return values.map((value) => withoutScheme(value ?? "")).filter((secret) => !SHORT_WORD.test(secret));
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
    // A shell's script is a command line of its own.
    if (/^-[a-z]*c$/.test(words[at - 1] ?? "") && words[at - 2]?.endsWith("sh")) return fieldsOfCommand(word);
    const [, name, value] = /^([\w-]+)(?:=|: )(.*?);?$/s.exec(word) ?? [];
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
