import type { LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { priceList } from "../inspector/price-list.ts";
import { TurnReader } from "../inspector/turn-reader.ts";
import { TurnTable } from "./turn-table.ts";
import type { KnownRows, OverviewUpdate } from "./views.ts";

interface Kept {
  table: TurnTable;
  /** The settings that its prices follow from. */
  pricing: string;
}

export default function overviewFeature(host: Host) {
  const tables = new WeakMap<LoadedConversation, Promise<Kept | undefined>>();

  async function caughtUp(conversation: LoadedConversation, kept: Kept | undefined): Promise<Kept> {
    const { prices, model } = conversation.header.settings;
    const pricing = JSON.stringify([prices, prices && model]);
    if (kept?.pricing === pricing && (await kept.table.catchUp())) return kept;
    const table = new TurnTable(TurnReader.of(conversation), priceList(host, conversation));
    await table.catchUp();
    return { table, pricing };
  }

  /** Callers take turns, and each reads the table before the next one changes it. */
  async function read<Result>(id: string, take: (table: TurnTable) => Result): Promise<Result> {
    const conversation = await host.conversations.get(id);
    const reading = Promise.resolve(tables.get(conversation)).then(async (earlier) => {
      const kept = await caughtUp(conversation, earlier);
      return { kept, result: take(kept.table) };
    });
    // A table that failed halfway is not used again. Its caller gets the failure.
    tables.set(
      conversation,
      reading.then(
        ({ kept }) => kept,
        () => undefined,
      ),
    );
    return (await reading).result;
  }

  const api = {
    /** A row for each turn of the open branch, or with `known` those that are new or may have changed. */
    rows: (id: string, known?: KnownRows): Promise<OverviewUpdate> => read(id, (table) => table.since(known)),

    /** The ids of the open branch's turns that hold every word of the query. */
    matching: (id: string, query: string): Promise<string[]> => read(id, (table) => table.matching(query)),
  };

  return { api };
}
