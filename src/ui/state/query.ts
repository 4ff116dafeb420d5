import { type Accessor, createEffect, createSignal } from "solid-js";
import { reportFailure } from "../kit/toast.ts";

/**
 * The answer to the latest question. Unlike an async memo it never holds the page back: the previous
 * answer stands until the next one comes, and also when asking fails.
 */
export function createQuery<Question, Answer>(
  question: () => Question,
  ask: (question: Question) => Promise<Answer>,
  onFailure: (thrown: unknown) => void = reportFailure,
): Accessor<Answer | undefined> {
  const [answer, setAnswer] = createSignal<{ value: Answer }>();
  createEffect(question, (asked) => {
    let wanted = true;
    ask(asked).then(
      (value) => wanted && setAnswer({ value }),
      (thrown: unknown) => wanted && onFailure(thrown),
    );
    return () => void (wanted = false);
  });
  return () => answer()?.value;
}
