import { FailureError, type Failure } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import type { Spending } from "./run-trial.ts";
import type { Score } from "./score.ts";

/**
 * After errors in this many cases in a row, the rest of a variant's trials would only repeat them.
 * Repeats count once: an endpoint may refuse one case, for its image or its schema, and take the rest.
 */
const MAX_BROKEN_CASES = 5;

const MAX_TRIALS = 100_000;

/** One of cases × variants × repeats, by position. */
export interface Slot {
  case: number;
  variant: number;
  repeat: number;
}

export type Trial = Slot & Score & Spending;

export interface Progress {
  done: number;
  total: number;
  /** Absent until a trial has ended. */
  msLeft?: number;
}

export function slotKey(slot: Slot): string {
  return `${slot.variant}-${slot.case}-${slot.repeat}`;
}

/** A variant at a time, so that a local engine loads each model once and prefix caches hit. */
export function slotsOf(size: { cases: number; variants: number; repeats: number }): Slot[] {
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
  slots: readonly Slot[];
  /** From an interrupted run. Those that ended in an error are tried again, last, since they may fail again. */
  earlier?: readonly Trial[];
  concurrency: number;
  signal: AbortSignal;
  run(slot: Slot): Promise<Trial>;
  onProgress?(progress: Progress, trial?: Trial): void;
}

/** Resolves once nothing is in flight, also after an abort. `gaveUp` is why some slots were left out. */
export async function runSuite({
  slots,
  earlier = [],
  concurrency,
  signal,
  run,
  onProgress,
}: SuiteRun): Promise<{ trials: Trial[]; gaveUp?: Failure }> {
  const trials = new Map(
    earlier.filter(({ outcome }) => outcome !== "error").map((trial) => [slotKey(trial), trial]),
  );
  const tried = new Set(earlier.map(slotKey));
  const open = slots.filter((slot) => !trials.has(slotKey(slot)));
  const queue = [
    ...open.filter((slot) => !tried.has(slotKey(slot))),
    ...open.filter((slot) => tried.has(slotKey(slot))),
  ].values();
  const streaks = new Map<number, { cases: Set<number>; failure: Failure }>();
  const [startedAt, resumedAt, total] = [Date.now(), trials.size, slots.length];
  let gaveUp: Failure | undefined;
  onProgress?.({ done: resumedAt, total });

  async function work(): Promise<void> {
    for (const slot of queue) {
      if (signal.aborted) return;
      const streak = streaks.get(slot.variant);
      if (streak && streak.cases.size >= MAX_BROKEN_CASES) {
        gaveUp ??= streak.failure;
        continue;
      }
      const trial = await run(slot);
      trials.set(slotKey(slot), trial);
      if (trial.outcome === "error") {
        const cases = new Set(streaks.get(slot.variant)?.cases).add(slot.case);
        streaks.set(slot.variant, { cases, failure: trial.failure });
      } else streaks.delete(slot.variant);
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
  return { trials: slots.flatMap((slot) => trials.get(slotKey(slot)) ?? []), gaveUp };
}
