import { type Message, textOf } from "../../agent/message.ts";
import { loadMessages } from "../../storage/load-conversation.ts";
import type { ConversationStore } from "./conversation-store.ts";
import type { ConversationSummary } from "./view.ts";

const EXCERPT_BEFORE = 16;
const EXCERPT_LENGTH = 100;

/** Substring matching needs no word breaks, so it serves Chinese too. NFKC folds full-width forms. */
function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** The first `limit` conversations whose title or messages hold every word of the query. */
export async function searchConversations(
  conversations: ConversationStore,
  query: string,
  limit: number,
): Promise<ConversationSummary[]> {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const headers = await conversations.headers(words.length > 0 ? Infinity : limit);
  const found: ConversationSummary[] = [];
  for (const { id, title, updatedAt, pinned } of headers) {
    if (found.length >= limit) break;
    const summary = { id, title, updatedAt, pinned };
    const missing = words.filter((word) => !fold(title).includes(word));
    if (missing.length === 0) {
      found.push(summary);
      continue;
    }
    const messages =
      conversations.peek(id)?.tree.all() ??
      (await conversations.database.read((db) => loadMessages(db, id))) ??
      [];
    const excerpt = excerptOf(messages, missing);
    if (excerpt !== undefined) found.push({ ...summary, excerpt });
  }
  return found;
}

function excerptOf(messages: Message[], words: string[]): string | undefined {
  const text = messages.map(textOf).join("\n");
  const folded = fold(text);
  if (!words.every((word) => folded.includes(word))) return undefined;
  const start = Math.max(0, folded.indexOf(words[0] ?? "") - EXCERPT_BEFORE);
  // Offsets carry over to the original only where folding kept the length.
  const excerpt = (folded.length === text.length ? text : folded).slice(start, start + EXCERPT_LENGTH);
  return `${start > 0 ? "…" : ""}${excerpt.replace(/\s+/g, " ")}`;
}
