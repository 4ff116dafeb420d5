import type { Message } from "../../agent/message.ts";
import type { RunEnding } from "../../formats/conversation.ts";

/** `unanswered`: it is the model's turn, as after an edit or an import. */
export type Ending = Pick<RunEnding, "failure"> & { status: RunEnding["status"] | "unanswered" };

/** How a branch at rest ends. The last run tells, unless it ended on another branch. */
export function endingOf(last: Message | undefined, lastRun: RunEnding | undefined): Ending | undefined {
  if (!last) return undefined;
  if (lastRun?.messageId === last.id) return { status: lastRun.status, failure: lastRun.failure };
  if (last.role !== "assistant") return { status: "unanswered" };
  if (last.turn?.failure) return { status: "failed", failure: last.turn.failure };
  return { status: last.turn?.finishReason === "aborted" ? "aborted" : "completed" };
}
