import { type Component, Errored, lazy, Loading } from "solid-js";
import type { JSX } from "@solidjs/web";
import { t } from "../i18n/index.ts";
import { Button } from "./button.tsx";
import { failureOf } from "./failure-of.ts";
import { FailureView } from "./failure-view.tsx";
import { Wait } from "./icon.tsx";

/** Holds a lazy component or an async read, so that neither its wait nor its failure spreads to the page. */
export function Boundary(props: {
  children: JSX.Element;
  /** Shows nothing while it waits. */ inline?: boolean;
}) {
  return (
    <Errored
      fallback={(error, reset) => (
        <FailureView failure={failureOf(error())}>
          <Button small onClick={() => reset()}>{t`Try again`}</Button>
        </FailureView>
      )}
    >
      <Loading fallback={props.inline ? undefined : <Wait />}>{props.children}</Loading>
    </Errored>
  );
}

/** A component that is fetched when it is first drawn, in a boundary that shows nothing meanwhile. */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: Component<Props> }>,
): Component<Props> {
  const Loaded = lazy(load);
  return (props) => (
    <Boundary inline>
      <Loaded {...props} />
    </Boundary>
  );
}
