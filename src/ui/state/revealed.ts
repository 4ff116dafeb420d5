import { createSignal } from "solid-js";
import { branchEdition, conversationId, loadAround } from "./conversation.ts";

interface Revealed {
  messageId: string;
  /** To be marked in it, in lower case. */
  words: string[];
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

export function forgetRevealed(): void {
  setLatest(undefined);
}
