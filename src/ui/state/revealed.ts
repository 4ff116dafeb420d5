import { createSignal } from "solid-js";
import { branchEdition, conversationId, loadAround, loadBranch } from "./conversation.ts";

interface Revealed {
  messageId: string;
  /** To be marked in it, in lower case. */
  words: string[];
  /** When its alternative's switch led here: how far down the window that was, and which way it went. */
  from?: { top: number; step: number };
}

const [latest, setLatest] = createSignal<Revealed & { conversationId: string; edition: number }>();

/** The message that the chat is to show and mark, in place of its end. */
export function revealed(): Revealed | undefined {
  const it = latest();
  return it?.conversationId === conversationId() && it.edition === branchEdition() ? it : undefined;
}

/** Of the open conversation, on whichever branch. */
export async function reveal(messageId: string, words: string[] = []): Promise<void> {
  const place = await loadAround(messageId);
  if (place) setLatest({ ...place, messageId, words });
}

/** Opens the path last taken through a message, and keeps the reader there. */
export function switchTo(messageId: string, from?: Revealed["from"]): Promise<void> {
  return loadBranch(messageId, (place) => setLatest({ ...place, messageId, words: [], from }));
}

export function forgetRevealed(): void {
  setLatest(undefined);
}
