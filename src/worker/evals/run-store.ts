import { FailureError } from "../../agent/failure.ts";
import type { Message } from "../../agent/message.ts";
import { say } from "../../agent/say.ts";
import type { Setup } from "../../agent/settings.ts";
import { positionKey, positionsOf, type TrialPosition, type Trial } from "../../evals/run-suite.ts";
import type { Variant } from "../../evals/run-trial.ts";
import type { Suite } from "../../evals/suite.ts";
import type { Collection } from "../../storage/collection.ts";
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
  createdAt: number;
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
export class RunStore {
  readonly #runs: Collection<StoredRun>;
  readonly #suites: Collection<Suite>;
  readonly #trials: Collection<Trial>;
  readonly #records: Collection<TrialRecord>;

  constructor(profile: Profile) {
    this.#runs = profile.collection("eval-runs");
    this.#suites = profile.collection("eval-run-suites");
    this.#trials = profile.collection("eval-trials");
    this.#records = profile.collection("eval-records");
  }

  /** The latest first. */
  async list(): Promise<StoredRun[]> {
    return (await this.#runs.entries()).map(([, run]) => run).sort((a, b) => b.createdAt - a.createdAt);
  }

  async add(run: StoredRun, suite: Suite): Promise<void> {
    await this.#suites.put(run.id, suite);
    await this.#runs.put(run.id, run);
  }

  async run(id: string): Promise<StoredRun> {
    return found(await this.#runs.get(id));
  }

  async suite(id: string): Promise<Suite> {
    return found(await this.#suites.get(id));
  }

  async trials(id: string): Promise<Trial[]> {
    const trials = (await this.#trials.entries(`${id}/`)).map(([, trial]) => trial);
    return trials.sort((a, b) => a.variant - b.variant || a.case - b.case || a.repeat - b.repeat);
  }

  async record(id: string, position: TrialPosition): Promise<TrialRecord> {
    return found(await this.#records.get(`${id}/${positionKey(position)}`));
  }

  async addTrial(id: string, trial: Trial, record: TrialRecord): Promise<void> {
    const key = `${id}/${positionKey(trial)}`;
    await this.#records.put(key, record);
    await this.#trials.put(key, trial);
  }

  async remove(id: string): Promise<void> {
    const keys = (await this.#trials.entries(`${id}/`)).map(([key]) => key);
    await Promise.all(keys.flatMap((key) => [this.#records.delete(key), this.#trials.delete(key)]));
    await Promise.all([this.#suites.delete(id), this.#runs.delete(id)]);
  }
}

function found<Value>(value: Value | undefined): Value {
  if (value !== undefined) return value;
  throw new FailureError({
    code: "eval-not-found",
    message: say`That run is no longer stored.`,
    remedy: say`Run the suite again.`,
  });
}
