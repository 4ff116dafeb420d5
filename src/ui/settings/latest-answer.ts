import { type Accessor, createEffect, createSignal } from "solid-js";
import { reportFailure } from "../kit/toast.ts";

/**
 * The worker's answer to a question that is asked again whenever what it reads changes. Unlike an
 * async memo it never holds the page back, so a slow endpoint cannot delay a keystroke.
 */
export function createLatestAnswer<Question, Answer>(
  question: () => Question,
  ask: (question: Question) => Promise<Answer>,
): Accessor<Answer | undefined> {
  const [latest, setLatest] = createSignal<{ answer: Answer }>();
  createEffect(question, (asked) => {
    let wanted = true;
    ask(asked).then((answer) => wanted && setLatest({ answer }), reportFailure);
    return () => void (wanted = false);
  });
  return () => latest()?.answer;
}
