import type { JSX } from "@solidjs/web";
import { type Accessor, Match, Switch } from "solid-js";
import { FailureView } from "./failure-view.tsx";
import { Wait } from "./icon.tsx";
import type { Query } from "./query.ts";

/** Draws a query's answer, its failure, or the wait for it. `otherwise` is for an answer of `undefined`. */
export function Answer<Value>(props: {
  to: Query<Value>;
  otherwise?: JSX.Element;
  children: (value: Accessor<NonNullable<Value>>) => JSX.Element;
}) {
  return (
    <Switch fallback={<Wait />}>
      <Match when={props.to.failure()}>{(failure) => <FailureView failure={failure()} quiet />}</Match>
      <Match when={props.to()}>{(value) => props.children(value)}</Match>
      <Match when={props.to.answered()}>{props.otherwise}</Match>
    </Switch>
  );
}
