import type { Conversation } from "../../formats/conversation.ts";
import type { Shelf } from "../../storage/load-conversation.ts";
import { rankOf } from "../../storage/save-changes.ts";
import type { ConversationSummary } from "./view.ts";

export const isBinned = ({ deletedAt }: Conversation) => deletedAt !== undefined;

/** Those that a shelf shows: pinned first, then the latest. */
export function onShelf(headers: Conversation[], shelf: Shelf): Conversation[] {
  return headers
    .filter((header) => rankOf(header) !== undefined && isBinned(header) === (shelf === "bin"))
    .sort((a, b) => (rankOf(b) ?? 0) - (rankOf(a) ?? 0));
}

export function summaryOf({
  id,
  title,
  updatedAt,
  pinned,
  leafId,
  origin,
}: Conversation): ConversationSummary {
  return { id, title, updatedAt, pinned, leafId, role: origin?.role };
}
