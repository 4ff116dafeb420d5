import { showsFailure } from "../../analysis/outcome.ts";
import { loadMessages } from "../../storage/load-conversation.ts";
import type { Connection, FailureMark } from "../../storage/schema.ts";
import type { ConversationStore } from "./conversation-store.ts";
import { MessageTree } from "./message-tree.ts";

/**
 * Whether a conversation's open branch has a failed turn. The answer is stored with the leaf that it
 * holds for, so a conversation is read for it once, whichever tab or release wrote its messages.
 */
export class FailureMarks {
  readonly #conversations: ConversationStore;
  readonly #known = new Map<string, FailureMark>();

  constructor(conversations: ConversationStore) {
    this.#conversations = conversations;
  }

  async hasFailed(id: string, leafId: string | undefined): Promise<boolean> {
    if (leafId === undefined) return false;
    const { database } = this.#conversations;
    const earlier = this.#known.get(id) ?? (await database.read((db) => db.get("conversations", id)))?.mark;
    const mark = earlier?.leafId === leafId ? earlier : await this.#work(id, leafId, earlier);
    if (!mark) return false;
    this.#known.set(id, mark);
    if (mark !== earlier) await database.write((db) => saveMark(db, id, mark));
    return mark.failed;
  }

  /** Undefined if the leaf is not there: another tab saves a message a moment after it has told of it. */
  async #work(
    id: string,
    leafId: string,
    earlier: FailureMark | undefined,
  ): Promise<FailureMark | undefined> {
    const tree =
      this.#conversations.peek(id)?.tree ??
      new MessageTree((await this.#conversations.database.read((db) => loadMessages(db, id))) ?? []);
    if (!tree.get(leafId)) return undefined;
    const gained = earlier && tree.branchBetween(earlier.leafId, leafId);
    const failed = gained
      ? earlier.failed || gained.some(showsFailure)
      : tree.branchTo(leafId).some(showsFailure);
    return { leafId, failed };
  }
}

async function saveMark(db: Connection, id: string, mark: FailureMark): Promise<void> {
  const { store, done } = db.transaction("conversations", "readwrite");
  const save = async () => {
    const record = await store.get(id);
    if (record) await store.put({ ...record, mark });
  };
  await Promise.all([done, save()]);
}
