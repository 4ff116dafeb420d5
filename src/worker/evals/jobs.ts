import { type Failure, FailureError, toFailure } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import type { Progress } from "../../evals/run-suite.ts";
import type { Host } from "../host.ts";
import { isLockHeld, takeLock } from "../locks.ts";

const LOCK_WAIT_MS = 1000;
const MIN_ANNOUNCE_MS = 200;

const lockOf = (id: string) => `wireloupe-eval-${id}`;

export interface RunActivity {
  /** Present while the run is under way. */
  progress?: Progress;
  /** It is under way in another tab. */
  isElsewhere?: boolean;
  /** Why it ended early. */
  failure?: Failure;
}

declare module "../topics.ts" {
  interface Topics {
    /** The runs and experiments that this tab has worked on, by id. */
    evals: Record<string, RunActivity>;
  }
}

export interface JobControls {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** Long work of many trials. Each job runs in one tab at a time, tells its progress, and can be stopped. */
export function jobs(host: Host) {
  const active = new Map<string, { controller: AbortController; ended: Promise<void> }>();
  const activity: Record<string, RunActivity> = {};
  let timer: ReturnType<typeof setTimeout> | undefined;

  function announce(): void {
    clearTimeout(timer);
    timer = undefined;
    host.publish("evals", { ...activity });
  }

  return {
    /** Resolves once the work has begun. `work` gives the failure that ended it early. */
    async begin(
      id: string,
      start: Progress,
      work: (controls: JobControls) => Promise<Failure | undefined>,
    ): Promise<void> {
      const lock = await takeLock(lockOf(id), AbortSignal.timeout(LOCK_WAIT_MS));
      if (!lock || active.has(id)) {
        throw new FailureError({
          code: "run-under-way",
          message: say`This run is under way, perhaps in another tab.`,
          remedy: say`Wait for it to end, or stop it.`,
        });
      }
      const controller = new AbortController();
      const { signal } = controller;
      const onProgress = (progress: Progress) => {
        activity[id] = { progress };
        // The page reads the whole report each time, so a longer one is announced less often.
        timer ??= setTimeout(announce, Math.max(MIN_ANNOUNCE_MS, progress.done));
      };
      const ended = work({ signal, onProgress })
        .catch((thrown: unknown) => (signal.aborted ? undefined : toFailure(thrown)))
        .then((failure) => {
          active.delete(id);
          lock.release();
          activity[id] = { failure };
          announce();
        });
      active.set(id, { controller, ended });
      activity[id] = { progress: start };
      announce();
    },

    async cancel(id: string): Promise<void> {
      active.get(id)?.controller.abort();
      await active.get(id)?.ended;
    },

    /** Says so while another tab has a job under way, and again when that has ended. */
    async follow(id: string): Promise<void> {
      if (!(await isLockHeld(lockOf(id))) || active.has(id) || activity[id]?.isElsewhere) return;
      activity[id] = { isElsewhere: true };
      announce();
      (await takeLock(lockOf(id)))?.release();
      if (activity[id]?.isElsewhere) activity[id] = {};
      announce();
    },
  };
}
