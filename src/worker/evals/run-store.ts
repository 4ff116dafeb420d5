import { FailureError } from "../../agent/failure.ts";
import type { Message } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import type { Setup } from "../../agent/settings.ts";
import type { Drift } from "../../evals/drift.ts";
import type { RunnableSuite } from "../../evals/follow-server.ts";
import { positionKey, positionsOf, type TrialPosition, type Trial } from "../../evals/run-suite.ts";
import type { Variant } from "../../evals/run-trial.ts";
import type { WireRecord } from "../../wire/exchange.ts";
import type { Profile } from "../profile/profile.ts";

export interface RunPlan {
  suiteId: string;
  variants: { label: string; variant: Variant }[];
  repeats: number;
  concurrency: number;
}

export interface StoredRun extends RunPlan {
  id: string;
  suiteName: string;
  caseIds: string[];
  /** Absent from the runs of the first release. */
  questions?: string[];
  drift?: Drift[];
  createdAt: number;
  /** The base URLs that had a key when it began. */
  keyed?: string[];
}

/** What it takes to open a trial as a conversation. */
export interface TrialRecord {
  messages: Message[];
  setup: Setup;
  wire: WireRecord;
}

export function positionsOfRun({ caseIds, variants, repeats }: StoredRun): TrialPosition[] {
  return positionsOf({ cases: caseIds.length, variants: variants.length, repeats });
}

/** Each trial is saved as it ends, and a run keeps its own copy of the suite, so it can always go on. */
export function runStore(profile: Profile) {
  const runs = profile.collection<StoredRun>("eval-runs");
  const suites = profile.collection<RunnableSuite>("eval-run-suites");
  const trials = profile.collection<Trial>("eval-trials");
  const records = profile.collection<TrialRecord>("eval-records");
  const keyOf = (id: string, position: TrialPosition) => `${id}/${positionKey(position)}`;

  return {
    /** The latest first. */
    list: async () => (await runs.values()).sort((a, b) => b.createdAt - a.createdAt),
    run: (id: string) => runs.get(id).then(found),
    suite: (id: string) => suites.get(id).then(found),
    record: (id: string, position: TrialPosition) => records.get(keyOf(id, position)).then(found),

    async trials(id: string): Promise<Trial[]> {
      const stored = await trials.values(`${id}/`);
      return stored.sort((a, b) => a.variant - b.variant || a.case - b.case || a.repeat - b.repeat);
    },

    async add(run: StoredRun, suite: RunnableSuite): Promise<void> {
      await suites.put(run.id, suite);
      await runs.put(run.id, run);
    },

    async addTrial(id: string, trial: Trial, record: TrialRecord): Promise<void> {
      await records.put(keyOf(id, trial), record);
      await trials.put(keyOf(id, trial), trial);
    },

    async remove(id: string): Promise<void> {
      const keys = (await trials.entries(`${id}/`)).map(([key]) => key);
      await Promise.all(keys.flatMap((key) => [records.delete(key), trials.delete(key)]));
      await Promise.all([suites.delete(id), runs.delete(id)]);
    },
  };
}

export type RunStore = ReturnType<typeof runStore>;

export function found<Value>(value: Value | undefined): Value {
  if (value !== undefined) return value;
  throw new FailureError({
    code: "eval-not-found",
    message: say`That run is no longer stored.`,
    remedy: say`Run the suite again.`,
  });
}
