import { createResult, unansweredCalls } from "../../agent/interruption.ts";
import type { Message } from "../../agent/message.ts";
import type { Database } from "../../storage/database.ts";
import type { Journal } from "../../storage/schema.ts";
import { isLockHeld, takeLock } from "../locks.ts";
import type { LoadedConversation } from "./loaded-conversation.ts";

/** Without Web Locks, a run is taken for dead when no tab has claimed it by then. */
const CLAIM_WAIT_MS = 500;

const followed = new WeakSet<LoadedConversation>();

/** Held by the tab that owns a conversation's run, until the run is saved or the tab is gone. */
export function runLockName(conversationId: string): string {
  return `wireloupe-run-${conversationId}`;
}

/**
 * Watches a run that this tab does not own, and closes it from its journal if its owner goes away.
 * Resolves once the conversation shows the truth: the run is closed, or is known to go on elsewhere.
 */
export async function followRun(conversation: LoadedConversation, database: Database): Promise<void> {
  if (followed.has(conversation)) return;
  followed.add(conversation);
  const name = runLockName(conversation.id);
  if (!conversation.run) conversation.apply({ type: "run", run: { elsewhere: true } });
  const unclaimed = conversation.run;
  const alive = await isLockHeld(name);

  const closing = takeLock(name).then(async (lock) => {
    if (!lock?.real) await new Promise((resolve) => setTimeout(resolve, CLAIM_WAIT_MS));
    const abandoned = () => conversation.run?.elsewhere && (lock?.real || conversation.run === unclaimed);
    const journal = abandoned()
      ? await database.read((db) => db.get("journals", conversation.id))
      : undefined;
    if (abandoned()) {
      if (journal) closeInterruptedRun(conversation, journal);
      conversation.setRun(undefined);
      await conversation.queue.settled();
    }
    if (lock?.real) followed.delete(conversation);
    lock?.release();
  });
  if (!alive) await closing;
}

function closeInterruptedRun(
  conversation: LoadedConversation,
  { reply, toolCallId, savedAt }: Journal,
): void {
  const append = (message: Message) =>
    conversation.add({ ...message, createdAt: savedAt, parentId: conversation.header.leafId });

  if (reply && !conversation.tree.get(reply.messageId)) {
    const { messageId, parts, ...turn } = reply;
    const content = parts.flatMap((part) => (part.type === "tool-call" ? [] : [part]));
    append({
      id: messageId,
      role: "assistant",
      content,
      createdAt: savedAt,
      turn: { ...turn, finishReason: "aborted" },
    });
  }
  for (const call of unansweredCalls(conversation.branch())) {
    append(createResult(call, call.toolCallId === toolCallId ? "unknown" : "cancelled"));
  }
  conversation.update({ lastRun: { status: "interrupted", messageId: conversation.header.leafId } });
  conversation.queue.add({ store: "journals", value: undefined });
}
