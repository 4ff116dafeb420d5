import { createEffect, createSignal } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { failureOf } from "./failure-of.ts";
import { reportFailure } from "./toast.ts";

/** The longest that a question waits for the one before it, which may hang on a slow server. */
const PATIENCE_MS = 1000;

export interface Query<Value> {
  /** The latest answer, which stays until the next one has come. */
  (): Value | undefined;
  /** Only a `quiet` query has one. */
  failure(): Failure | undefined;
  answered(): boolean;
}

interface QueryOptions {
  /** A failure replaces the answer, for `Answer` to draw. Otherwise it is a toast, and the answer stays. */
  quiet?: boolean;
  /** Asks only once the question has stayed the same for this long, as when typing pauses. */
  pauseMs?: number;
}

/**
 * Asks again whenever something that `question` reads has changed. Unlike an async memo, it never holds
 * the page back. Questions take turns, and of those that wait only the latest is asked, so a stream of
 * changes neither piles up work nor keeps every answer from being shown.
 */
export function createQuery<Question, Value>(
  question: () => Question,
  ask: (question: Question) => Promise<Value>,
  { quiet, pauseMs }: QueryOptions = {},
): Query<Value> {
  const [outcome, setOutcome] = createSignal<{ value?: Value; failure?: Failure }>();
  let underWay: Promise<void> | undefined;
  let askedCount = 0;

  async function askNow(asked: Question, isWanted: () => boolean): Promise<void> {
    const number = ++askedCount;
    try {
      const answer = await ask(asked);
      if (number === askedCount) setOutcome({ value: answer });
    } catch (thrown) {
      if (!isWanted()) return;
      if (quiet) setOutcome({ failure: failureOf(thrown) });
      else reportFailure(thrown);
    }
  }

  createEffect(question, (asked) => {
    let wanted = true;
    void (async () => {
      if (pauseMs) await delay(pauseMs);
      if (underWay) await Promise.race([underWay, delay(PATIENCE_MS)]);
      if (wanted) underWay = askNow(asked, () => wanted);
    })();
    return () => void (wanted = false);
  });

  // oxlint-disable-next-line solid/reactivity -- `assign` only adds members to the accessor, and does not call it.
  return Object.assign(() => outcome()?.value, {
    failure: () => outcome()?.failure,
    answered: () => outcome() !== undefined,
  });
}

function delay(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
