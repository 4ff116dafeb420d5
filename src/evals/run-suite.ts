import { FailureError, type Failure } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import type { TrialCost } from "./run-trial.ts";
import type { Score } from "./score.ts";

/**
 * After errors in this many cases in a row, the rest of a variant's trials would only repeat them.
 * Repeats count once: an endpoint may refuse one case, for its image or its schema, and take the rest.
 */
const MAX_BROKEN_CASES = 5;

const MAX_TRIALS = 100_000;

/** Which case, variant and repeat a trial is of, as indexes. */
export interface TrialPosition {
  case: number;
  variant: number;
  repeat: number;
}

export type Trial = TrialPosition & Score & TrialCost;

export interface Progress {
  done: number;
  total: number;
  /** Absent until a trial has ended. */
  msLeft?: number;
}

export function positionKey(position: TrialPosition): string {
  return `${position.variant}-${position.case}-${position.repeat}`;
}

/** A variant at a time, so that a local engine loads each model once and prefix caches hit. */
export function positionsOf(size: { cases: number; variants: number; repeats: number }): TrialPosition[] {
  if (size.cases * size.variants * size.repeats > MAX_TRIALS) {
    throw new FailureError({
      code: "too-many-trials",
      message: say`A run can have at most ${MAX_TRIALS} trials.`,
      remedy: say`Use fewer cases, variants or repeats.`,
    });
  }
  const range = (length: number) => Array.from({ length }, (_, index) => index);
  return range(size.variants).flatMap((variant) =>
    range(size.cases).flatMap((index) =>
      range(size.repeats).map((repeat) => ({ variant, case: index, repeat })),
    ),
  );
}

export interface SuiteRun {
  positions: readonly TrialPosition[];
  /** From an interrupted run. Those that ended in an error are tried again, last, since they may fail again. */
  earlier?: readonly Trial[];
  concurrency: number;
  signal: AbortSignal;
  run(position: TrialPosition): Promise<Trial>;
  onProgress?(progress: Progress, trial?: Trial): void;
}

/** Resolves once nothing is in flight, also after an abort. `gaveUp` is why some trials were left out. */
export async function runSuite(suiteRun: SuiteRun): Promise<{ trials: Trial[]; gaveUp?: Failure }> {
  const { positions, earlier = [], concurrency, signal, run, onProgress } = suiteRun;
  const trials = new Map(
    earlier.filter(({ outcome }) => outcome !== "error").map((trial) => [positionKey(trial), trial]),
  );
  const tried = new Set(earlier.map(positionKey));
  const open = positions.filter((position) => !trials.has(positionKey(position)));
  const queue = [
    ...open.filter((position) => !tried.has(positionKey(position))),
    ...open.filter((position) => tried.has(positionKey(position))),
  ].values();
  const streaks = new Map<number, { cases: Set<number>; failure: Failure }>();
  const [startedAt, resumedAt, total] = [Date.now(), trials.size, positions.length];
  let gaveUp: Failure | undefined;
  onProgress?.({ done: resumedAt, total });

  async function work(): Promise<void> {
    for (const position of queue) {
      if (signal.aborted) return;
      const streak = streaks.get(position.variant);
      if (streak && streak.cases.size >= MAX_BROKEN_CASES) {
        gaveUp ??= streak.failure;
        continue;
      }
      const trial = await run(position);
      trials.set(positionKey(position), trial);
      if (trial.outcome === "error") {
        const cases = new Set(streaks.get(position.variant)?.cases).add(position.case);
        streaks.set(position.variant, { cases, failure: trial.failure });
      } else streaks.delete(position.variant);
      const done = trials.size;
      onProgress?.(
        { done, total, msLeft: ((Date.now() - startedAt) / (done - resumedAt)) * (total - done) },
        trial,
      );
    }
  }

  const ends = await Promise.allSettled(Array.from({ length: concurrency }, work));
  const broken = ends.find((end) => end.status === "rejected");
  if (broken && !signal.aborted) throw broken.reason;
  return { trials: positions.flatMap((position) => trials.get(positionKey(position)) ?? []), gaveUp };
}
