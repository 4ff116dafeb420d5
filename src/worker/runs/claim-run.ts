import { FailureError } from "../../agent/failure.ts";
import { runLockName } from "../conversations/follow-run.ts";
import { RUN_UNDER_WAY, type LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { Host } from "../host.ts";
import { takeLock } from "../locks.ts";

/** The previous run holds the lock until it is saved, and a tab that followed it holds it a moment longer. */
const LOCK_WAIT_MS = 5000;

export interface RunClaim {
  /** Aborts on Stop, from any tab. */
  signal: AbortSignal;
  /** Call it once the conversation shows no run. Other tabs get their turn when everything is saved. */
  release(): Promise<void>;
}

/** Makes this tab the one that runs in a conversation. Throws if a run is under way or starting, in any tab. */
export async function claimRun(host: Host, conversation: LoadedConversation): Promise<RunClaim> {
  const { runs } = host.conversations;
  conversation.requireIdle();
  if (runs.has(conversation.id)) throw new FailureError(RUN_UNDER_WAY);
  const controller = new AbortController();
  runs.set(conversation.id, controller);
  const lock = await takeLock(runLockName(conversation.id), AbortSignal.timeout(LOCK_WAIT_MS));
  if (!lock) {
    runs.delete(conversation.id);
    throw new FailureError(RUN_UNDER_WAY);
  }
  host.publish("running", [...runs.keys()]);
  return {
    signal: controller.signal,
    async release() {
      runs.delete(conversation.id);
      host.publish("running", [...runs.keys()]);
      await conversation.queue.settled();
      lock.release();
    },
  };
}
