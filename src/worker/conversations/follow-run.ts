import { createResult, unansweredCalls } from "../../agent/interruption.ts";
import type { Message } from "../../agent/message.ts";
import type { Database } from "../../storage/database.ts";
import type { Journal, JournalEntry } from "../../storage/schema.ts";
import { questionOf } from "../../tools/question.ts";
import { isLockHeld, takeLock } from "../locks.ts";
import type { LoadedConversation } from "./loaded-conversation.ts";

/** Without Web Locks, a run is taken for dead when no tab has claimed it by then. */
const CLAIM_WAIT_MS = 500;

const UNANSWERED = "The page was closed before the user answered. Their next message may hold the answer.";

const followed = new WeakSet<LoadedConversation>();

/** Held by the tab that owns a conversation's run, until the run is saved or the tab is gone. */
export function runLockName(conversationId: string): string {
  return `wireloupe-run-${conversationId}`;
}

/**
 * Watches a run that this tab does not own, and closes it from its journal if its owner goes away.
 * Resolves once the run is closed, or is known to go on in another tab.
 */
export async function followRun(conversation: LoadedConversation, database: Database): Promise<void> {
  if (followed.has(conversation)) return;
  followed.add(conversation);
  const name = runLockName(conversation.id);
  if (!conversation.run) conversation.apply({ type: "run", run: { elsewhere: true, lanes: [] } });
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
      conversation.changeRun({ type: "run" });
      await conversation.queue.settled();
    }
    if (lock?.real) followed.delete(conversation);
    lock?.release();
  });
  if (!alive) await closing;
}

function closeInterruptedRun(conversation: LoadedConversation, journal: Journal): void {
  const { leafId } = conversation.header;
  const lanes = journal.lanes ?? [{ ...journal, leafId }];
  const open = lanes.find((lane) => lane.leafId === leafId);
  for (const lane of lanes) {
    let parentId = lane.leafId;
    for (const message of closingMessages(conversation, lane)) {
      conversation.add({ ...message, createdAt: journal.savedAt, parentId }, lane === open);
      parentId = message.id;
    }
    if (lane === open) conversation.update({ lastRun: { status: "interrupted", messageId: parentId } });
  }
  conversation.queue.add({ store: "journals", value: undefined });
}

/** The reply as far as it had come, or else a result for each call that has none. */
function closingMessages(
  { tree }: LoadedConversation,
  { leafId, reply, toolCallId }: JournalEntry,
): Omit<Message, "createdAt">[] {
  if (reply && !tree.get(reply.messageId)) {
    const { messageId: id, parts, ...turn } = reply;
    const content = parts.flatMap((part) => (part.type === "tool-call" ? [] : [part]));
    return [{ id, role: "assistant", content, turn: { ...turn, finishReason: "aborted" } }];
  }
  return unansweredCalls(tree.branchTo(leafId)).map((call) =>
    questionOf(call)
      ? createResult(call, "cancelled", UNANSWERED)
      : createResult(call, call.toolCallId === toolCallId ? "unknown" : "cancelled"),
  );
}
