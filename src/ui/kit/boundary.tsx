import type { JSX } from "@solidjs/web";
import { Errored, Loading } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "./button.tsx";
import { failureOf } from "./failure-of.ts";
import { FailureView } from "./failure-view.tsx";
import { Spinner } from "./icon.tsx";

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
      <Loading
        fallback={
          props.inline ? undefined : (
            <div class="waiting">
              <Spinner />
            </div>
          )
        }
      >
        {props.children}
      </Loading>
    </Errored>
  );
}
