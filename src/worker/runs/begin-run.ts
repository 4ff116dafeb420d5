import { FailureError } from "../../agent/failure.ts";
import type { JournalEntry } from "../../storage/schema.ts";
import { runLockName } from "../conversations/follow-run.ts";
import { RUN_UNDER_WAY, type LoadedConversation } from "../conversations/loaded-conversation.ts";
import type { LaneState } from "../conversations/run-state.ts";
import type { Host } from "../host.ts";
import { takeLock } from "../locks.ts";

/** The previous run holds the lock until it is saved, and a tab that followed it holds it a moment longer. */
const LOCK_WAIT_MS = 5000;

/** Half of the second of text that a crash may cost. */
const JOURNAL_MS = 500;

/** What a chat, a comparison or a series of samples holds while its lanes run. */
export interface ActiveRun {
  conversation: LoadedConversation;
  /** Aborts on Stop, from any tab. */
  signal: AbortSignal;
  saveJournal(): void;
  /** For changes that come many times a second. */
  saveJournalSoon(): void;
  /** Other tabs get their turn when everything is saved. */
  end(): Promise<void>;
}

/** Makes this tab the one that runs in a conversation. Throws if a run is under way or starting, in any tab. */
export async function beginRun(host: Host, conversation: LoadedConversation): Promise<ActiveRun> {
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
  conversation.changeRun({ type: "run", run: { lanes: [] } });

  let timer: ReturnType<typeof setTimeout> | undefined;
  function saveJournal(): void {
    clearTimeout(timer);
    timer = undefined;
    const lanes = conversation.run?.lanes.map(journalEntry);
    const open = lanes?.find(({ leafId }) => leafId === conversation.header.leafId);
    const value = lanes && { ...open, savedAt: Date.now(), lanes };
    conversation.queue.add({ store: "journals", value });
  }

  return {
    conversation,
    signal: controller.signal,
    saveJournal,
    saveJournalSoon: () => void (timer ??= setTimeout(saveJournal, JOURNAL_MS)),
    async end() {
      conversation.changeRun({ type: "run" });
      saveJournal();
      runs.delete(conversation.id);
      host.publish("running", [...runs.keys()]);
      await conversation.queue.settled();
      lock.release();
    },
  };
}

function journalEntry({ leafId, turn, reply: parts, call }: LaneState): JournalEntry {
  if (!turn) return { leafId, toolCallId: call?.toolCallId };
  const { startedAt: _startedAt, ...source } = turn;
  return { leafId, reply: { ...source, parts } };
}
