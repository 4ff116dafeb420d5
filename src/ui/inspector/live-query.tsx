import type { JSX } from "@solidjs/web";
import { type Accessor, createEffect, createSignal, Match, Switch } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { failureOf } from "../kit/failure-of.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { Spinner } from "../kit/icon.tsx";

export interface Query<Value> {
  /** The latest answer, which stays until the next one has come. */
  value: Accessor<Value | undefined>;
  failure: Accessor<Failure | undefined>;
  answered: Accessor<boolean>;
}

/**
 * Asks the worker again whenever something that `question` reads has changed, one question at a time.
 * So a stream of changes neither piles up work nor keeps every answer from being shown.
 */
export function createLiveQuery<Question, Value>(
  question: () => Question,
  ask: (question: Question) => Promise<Value>,
): Query<Value> {
  const [outcome, setOutcome] = createSignal<{ value?: Value; failure?: Failure }>();
  const waiting: Question[] = [];

  async function askAll() {
    while (waiting.length > 0) {
      const next = await ask(waiting[0]!).then(
        (value) => ({ value }),
        (thrown: unknown) => ({ failure: failureOf(thrown) }),
      );
      waiting.shift();
      if ("value" in next || waiting.length === 0) setOutcome(next);
    }
  }

  createEffect(question, (latest) => {
    waiting.splice(1, 1, latest);
    if (waiting.length === 1) void askAll();
  });

  return {
    value: () => outcome()?.value,
    failure: () => outcome()?.failure,
    answered: () => outcome() !== undefined,
  };
}

/** Draws a query's answer, its failure, or the wait for it. `otherwise` is for an answer of `undefined`. */
export function Answer<Value>(props: {
  to: Query<Value>;
  otherwise?: JSX.Element;
  children: (value: Accessor<NonNullable<Value>>) => JSX.Element;
}) {
  return (
    <Switch
      fallback={
        <div class="waiting">
          <Spinner />
        </div>
      }
    >
      <Match when={props.to.failure()}>{(failure) => <FailureView failure={failure()} quiet />}</Match>
      <Match when={props.to.value()}>{(value) => props.children(value)}</Match>
      <Match when={props.to.answered()}>{props.otherwise}</Match>
    </Switch>
  );
}
