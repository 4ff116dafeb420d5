import { isJsonObject } from "../agent/json.ts";
import type { Message } from "../agent/message.ts";
import { defaultSettings, type Setup } from "../agent/settings.ts";
import type { Conversation } from "../formats/conversation.ts";
import { LOWEST_LISTED_RANK } from "./save-changes.ts";
import { type Connection, type Journal, keysUnder } from "./schema.ts";

export interface StoredConversation {
  conversation: Conversation;
  /** Parents before their children. */
  messages: Message[];
  setups: Setup[];
  journal?: Journal;
  /** The number of messages that could not be read. */
  damaged: number;
}

/** Everything but the wire record, which is read on demand. */
export async function loadConversation(db: Connection, id: string): Promise<StoredConversation | undefined> {
  const transaction = db.transaction(["conversations", "messages", "setups", "journals"]);
  const [header, records, setups, journal] = await Promise.all([
    transaction.objectStore("conversations").get(id),
    transaction.objectStore("messages").getAll(keysUnder(id)),
    transaction.objectStore("setups").getAll(keysUnder(id)),
    transaction.objectStore("journals").get(id),
    transaction.done,
  ]);
  if (!header) return undefined;

  const conversation = mendHeader(header.conversation);
  const messages = records.filter(isReadable);
  const known = new Set<string>();
  let previous: string | undefined;
  for (const message of messages) {
    // A message whose parent could not be read is attached to the one before it.
    if (message.parentId !== undefined && !known.has(message.parentId)) message.parentId = previous;
    known.add((previous = message.id));
  }
  if (conversation.leafId === undefined || !known.has(conversation.leafId)) conversation.leafId = previous;
  return {
    conversation,
    messages,
    setups: setups.filter(isJsonObject) as Setup[],
    journal,
    damaged: records.length - messages.length,
  };
}

/** Where a stored conversation is shown. */
export type Shelf = "list" | "bin";

/** The headers of a shelf's conversations: pinned first, then the latest. */
export async function listHeaders(
  db: Connection,
  limit = Infinity,
  shelf: Shelf = "list",
): Promise<Conversation[]> {
  const ranks =
    shelf === "list"
      ? IDBKeyRange.lowerBound(LOWEST_LISTED_RANK)
      : IDBKeyRange.upperBound(LOWEST_LISTED_RANK, true);
  const headers: Conversation[] = [];
  const transaction = db.transaction("conversations");
  const collect = async () => {
    let cursor = await transaction.store.index("rank").openCursor(ranks, "prev");
    for (; cursor && headers.length < limit; cursor = await cursor.continue())
      headers.push(mendHeader(cursor.value.conversation));
  };
  await Promise.all([collect(), transaction.done]);
  return headers;
}

export async function loadHeader(db: Connection, id: string): Promise<Conversation | undefined> {
  const stored = await db.get("conversations", id);
  return stored && mendHeader(stored.conversation);
}

export async function loadMessages(db: Connection, id: string): Promise<Message[]> {
  return (await db.getAll("messages", keysUnder(id))).filter(isReadable);
}

/** A damaged header falls back to defaults, so that its messages can still be reached. */
function mendHeader(stored: Conversation): Conversation {
  const time = (value: number) => (Number.isFinite(value) ? value : 0);
  return {
    ...stored,
    title: typeof stored.title === "string" ? stored.title : "",
    createdAt: time(stored.createdAt),
    updatedAt: time(stored.updatedAt),
    settings: { ...defaultSettings(), ...(isJsonObject(stored.settings) && stored.settings) },
    checkpoints: Array.isArray(stored.checkpoints) ? stored.checkpoints : [],
  };
}

/** Only we write these records, so a check of their outline is enough, and it keeps opening quick. */
function isReadable(record: unknown): record is Message {
  return (
    isJsonObject(record) &&
    typeof record.id === "string" &&
    (record.role === "user" || record.role === "assistant" || record.role === "tool") &&
    Array.isArray(record.content) &&
    record.content.every(
      (part) =>
        isJsonObject(part) &&
        typeof part.type === "string" &&
        (part.type !== "text" || typeof part.text === "string"),
    )
  );
}
