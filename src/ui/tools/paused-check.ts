import { createEffect } from "solid-js";
import { reportFailure } from "../kit/toast.ts";

const PAUSE_MS = 300;

/** Asks about a value once typing pauses. An answer that a later value has overtaken is dropped. */
export function createPausedCheck<Value, Answer>(
  value: () => Value,
  ask: (value: Value) => Promise<Answer>,
  show: (answer: Answer) => void,
): void {
  createEffect(value, (current) => {
    let isLatest = true;
    const timer = setTimeout(
      () => void ask(current).then((answer) => isLatest && show(answer), reportFailure),
      PAUSE_MS,
    );
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  });
}
