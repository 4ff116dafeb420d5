import { FailureError, type Failure } from "../agent/failure.ts";
import { say } from "../agent/say.ts";
import type { Spending } from "./run-trial.ts";
import type { Score } from "./score.ts";

/** After this many errors in a row, the rest of a variant's trials would only repeat them. */
const MAX_ERRORS_IN_A_ROW = 5;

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
  /** From an interrupted run. Those that ended in an error are tried again. */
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
  const queue = slots.filter((slot) => !trials.has(slotKey(slot))).values();
  const errors = new Map<number, Failure[]>();
  const [startedAt, resumedAt, total] = [Date.now(), trials.size, slots.length];
  let gaveUp: Failure | undefined;
  onProgress?.({ done: resumedAt, total });

  async function work(): Promise<void> {
    for (const slot of queue) {
      if (signal.aborted) return;
      const streak = errors.get(slot.variant)?.[MAX_ERRORS_IN_A_ROW - 1];
      gaveUp ??= streak;
      if (streak) continue;
      const trial = await run(slot);
      trials.set(slotKey(slot), trial);
      errors.set(
        slot.variant,
        trial.outcome === "error" ? [...(errors.get(slot.variant) ?? []), trial.failure] : [],
      );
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
