import { mapStrings, sortedJson } from "../../agent/json.ts";
import { Masker } from "../../agent/masker.ts";
import type { Catalog } from "../../mcp/catalog.ts";
import { takeLock } from "../locks.ts";
import type { Profile } from "../profile/profile.ts";
import { storedSecrets } from "../transfer/stored-secrets.ts";
import { serverStore } from "./server-store.ts";

/** A catalog as texts to compare, by labels such as `tools · search`. */
type Texts = Record<string, string>;

export interface Revision {
  /** The change came between these two readings. */
  since: number;
  at: number;
  edits: { label: string; before?: string; after?: string }[];
}

export interface History {
  firstReadAt: number;
  readAt: number;
  texts: Texts;
  /** Newest first. A reading that finds nothing new adds none, and so pushes none out. */
  revisions: Revision[];
}

const MAX_REVISIONS = 10;

/** How each server's catalog has changed, kept in the profile. */
export function catalogHistory(profile: Profile) {
  const histories = profile.collection<History>("mcp-catalogs");

  async function inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const lock = await takeLock(`wireloupe-catalog ${id}`);
    return work().finally(() => lock?.release());
  }

  return {
    get: (id: string) => histories.get(id),
    delete: (id: string) => inTurn(id, () => histories.delete(id)),

    record: (id: string, catalog: Catalog): Promise<void> =>
      inTurn(id, async () => {
        const [earlier, servers, secrets] = await Promise.all([
          histories.get(id),
          serverStore(profile).list(),
          storedSecrets(profile),
        ]);
        if (!servers.some((server) => server.id === id)) return;
        // Servers do put the caller's key into a resource's address.
        const { mask } = new Masker(secrets.map((secret) => [secret, "…"]));
        const at = Date.now();
        const texts = mapStrings(textsOf(catalog), mask);
        const { firstReadAt = at, readAt: since = at, texts: before = texts, revisions = [] } = earlier ?? {};
        // A list that could not be read has not been emptied.
        for (const [label, text] of Object.entries(before))
          if (catalog.flaws.some(({ name }) => name === `${label.split(" ", 1)[0]}/list`))
            texts[label] ??= text;
        const edits = Object.keys({ ...before, ...texts })
          .filter((label) => before[label] !== texts[label])
          .map((label) => ({ label, before: before[label], after: texts[label] }));
        const latest = edits.length > 0 ? [{ since, at, edits }] : [];
        await histories.put(id, {
          firstReadAt,
          readAt: at,
          texts,
          revisions: [...latest, ...revisions].slice(0, MAX_REVISIONS),
        });
      }),
  };
}

function textsOf({ instructions, tools, prompts, resources, templates }: Catalog): Texts {
  const entry = (label: string, description = "", fields: object) => {
    // Sorted, because some servers write a schema's keys in another order each time.
    const json = JSON.stringify(JSON.parse(sortedJson(fields)), undefined, 2);
    return [label, [description, json === "{}" ? "" : json].filter(Boolean).join("\n")];
  };
  return Object.fromEntries([
    ...(instructions ? [["instructions", instructions]] : []),
    ...tools.map(({ name, description, title, annotations, inputSchema, outputSchema }) =>
      entry(`tools · ${name}`, description, { title, annotations, inputSchema, outputSchema }),
    ),
    ...prompts.map((it) => entry(`prompts · ${it.name}`, it.description, { arguments: it.arguments })),
    ...resources.map(({ uri, description, name, mimeType }) =>
      entry(`resources · ${uri}`, description, { name, mimeType }),
    ),
    ...templates.map(({ uriTemplate, description, name, mimeType }) =>
      entry(`resources/templates · ${uriTemplate}`, description, { name, mimeType }),
    ),
  ]) as Texts;
}
