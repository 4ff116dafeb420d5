import type { Message } from "../agent/message.ts";
import type { Settings, Setup } from "../agent/settings.ts";
import type { Conversation, ConversationData } from "../formats/conversation.ts";
import type { Exchange, Piece, RpcRecord } from "../wire/exchange.ts";
import { type Connection, type Journal, keysUnder, RECORD_STORES } from "./schema.ts";

export interface Positioned<Value> {
  position: number;
  value: Value;
}

/** One record to write, or one key of the header to update. Writing it twice does no harm. */
export type StoredChange =
  | { store: "header"; key: keyof Conversation }
  | { store: "settings"; key: keyof Settings }
  | ({ store: "messages" } & Positioned<Message>)
  | ({ store: "exchanges" } & Positioned<Exchange>)
  | ({ store: "rpc" } & Positioned<RpcRecord>)
  | { store: "setups"; value: Setup }
  | { store: "pieces"; value: Piece }
  | { store: "journals"; value: Journal | undefined };

const PINNED_RANK = 1e15;

/** The ranks below this one are those of the bin. */
export const LOWEST_LISTED_RANK = -1e15;

export function rankOf(conversation: Conversation): number | undefined {
  const { deletedAt, pinned, updatedAt } = conversation;
  if (deletedAt !== undefined) return deletedAt + 2 * LOWEST_LISTED_RANK;
  return isBlank(conversation) ? undefined : updatedAt + (pinned ? PINNED_RANK : 0);
}

/** It has nothing that the user wrote for it. Its model and tools do not count, since the next one gets those. */
function isBlank({ leafId, draft, title, kept, pendingFiles, settings }: Conversation): boolean {
  const written = [
    settings.systemPrompt,
    settings.xmlTemplate,
    settings.outputSchema,
    settings.sampling?.extraBody,
  ];
  return leafId === undefined && ![draft, title, kept, pendingFiles, ...written].some(Boolean);
}

export function recordsOf({
  messages,
  setups,
  wire,
}: Omit<ConversationData, "conversation">): StoredChange[] {
  return [
    ...messages.map((value, position) => ({ store: "messages" as const, position, value })),
    ...wire.exchanges.map((value, position) => ({ store: "exchanges" as const, position, value })),
    ...wire.rpc.map((value, position) => ({ store: "rpc" as const, position, value })),
    ...setups.map((value) => ({ store: "setups" as const, value })),
    ...wire.pieces.map((value) => ({ store: "pieces" as const, value })),
  ];
}

/**
 * Saves in one transaction. Only the named keys of the header are written, so two tabs that change
 * different things keep both. When the conversation is not stored (it is new, or the browser
 * cleared the storage), `everything` is written as well.
 */
export async function saveChanges(
  db: Connection,
  conversation: Conversation,
  changes: readonly StoredChange[],
  everything: () => StoredChange[],
): Promise<void> {
  const { id } = conversation;
  const transaction = db.transaction(["conversations", "journals", ...RECORD_STORES], "readwrite");

  function write(change: StoredChange, header: Conversation): Promise<unknown> | undefined {
    switch (change.store) {
      case "header":
        return copyKey(conversation, header, change.key);
      case "settings":
        return copyKey(conversation.settings, header.settings, change.key);
      case "messages":
        return transaction.objectStore("messages").put(change.value, [id, change.position, change.value.id]);
      case "exchanges":
      case "rpc":
        return transaction
          .objectStore(change.store)
          .put(change.value, [id, change.value.messageId, change.position, change.value.id]);
      case "setups":
      case "pieces":
        return transaction.objectStore(change.store).put(change.value, [id, change.value.id]);
      case "journals":
        return change.value
          ? transaction.objectStore("journals").put(change.value, id)
          : transaction.objectStore("journals").delete(id);
    }
  }

  async function writeAll(): Promise<void> {
    const headers = transaction.objectStore("conversations");
    const { conversation: stored, mark } = (await headers.get(id)) ?? {};
    const header = stored ?? structuredClone(conversation);
    const requests = (stored ? changes : [...everything(), ...changes]).flatMap(
      (change) => write(change, header) ?? [],
    );
    requests.push(headers.put({ conversation: header, rank: rankOf(header), ...(mark && { mark }) }));
    await Promise.all(requests);
  }

  await Promise.all([transaction.done, writeAll()]);
}

export async function deleteConversation(db: Connection, id: string): Promise<void> {
  const transaction = db.transaction(["conversations", "journals", ...RECORD_STORES], "readwrite");
  await Promise.all([
    transaction.done,
    transaction.objectStore("conversations").delete(id),
    transaction.objectStore("journals").delete(id),
    ...RECORD_STORES.map((name) => transaction.objectStore(name).delete(keysUnder(id))),
  ]);
}

function copyKey<Target>(from: Target, to: Target, key: keyof Target): undefined {
  if (from[key] === undefined) delete to[key];
  else to[key] = from[key];
}
