import { createResult, unansweredCalls } from "../../agent/interruption.ts";
import type { Message } from "../../agent/message.ts";
import type { Database } from "../../storage/database.ts";
import type { Journal } from "../../storage/schema.ts";
import { isLockHeld, takeLock } from "../locks.ts";
import type { Session } from "./session.ts";

/** Without Web Locks, a run is taken for dead when no tab has claimed it by then. */
const CLAIM_WAIT_MS = 500;

const followed = new WeakSet<Session>();

/** Held by the tab that owns a conversation's run, until the run is saved or the tab is gone. */
export function runLockName(conversationId: string): string {
  return `wireloupe-run-${conversationId}`;
}

/**
 * Watches a run that this tab does not own, and closes it from its journal if its owner goes away.
 * Resolves once the session shows the truth: the run is closed, or is known to go on elsewhere.
 */
export async function followRun(session: Session, database: Database): Promise<void> {
  if (followed.has(session)) return;
  followed.add(session);
  const name = runLockName(session.id);
  if (!session.run) session.apply({ type: "run", run: { elsewhere: true } });
  const unclaimed = session.run;
  const alive = await isLockHeld(name);

  const closing = takeLock(name).then(async (lock) => {
    if (!lock?.real) await new Promise((resolve) => setTimeout(resolve, CLAIM_WAIT_MS));
    const abandoned = () => session.run?.elsewhere && (lock?.real || session.run === unclaimed);
    const journal = abandoned() ? await database.read((db) => db.get("journals", session.id)) : undefined;
    if (abandoned()) {
      if (journal) closeInterruptedRun(session, journal);
      session.setRun(undefined);
      await session.queue.settled();
    }
    if (lock?.real) followed.delete(session);
    lock?.release();
  });
  if (!alive) await closing;
}

function closeInterruptedRun(session: Session, { reply, toolCallId, savedAt }: Journal): void {
  const append = (message: Message) =>
    session.add({ ...message, createdAt: savedAt, parentId: session.conversation.leafId });

  if (reply && !session.tree.get(reply.messageId)) {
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
  for (const call of unansweredCalls(session.branch())) {
    append(createResult(call, call.toolCallId === toolCallId ? "unknown" : "cancelled"));
  }
  session.update({ lastRun: { status: "interrupted", messageId: session.conversation.leafId } });
  session.queue.add({ store: "journals", value: undefined });
}
