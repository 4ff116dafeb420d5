import type { JSX } from "@solidjs/web";
import { children, Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { t, translate } from "../i18n/index.ts";
import { Callout } from "./callout.tsx";
import { CodeBlock } from "./code-block.tsx";
import { Disclosure } from "./disclosure.tsx";
import { splitHeadline } from "./split-headline.ts";

interface FailureProps {
  /** For old news, which is not announced as an `alert`. */
  quiet?: boolean;
  /** Buttons. */
  children?: JSX.Element;
}

/** A failure's cause and remedy, translated. Draws nothing without a failure. */
export function FailureView(props: FailureProps & { failure: Failure | undefined }) {
  return <Show when={props.failure}>{(failure) => <Explained {...props} failure={failure()} />}</Show>;
}

function Explained(props: FailureProps & { failure: Failure }) {
  const actions = children(() => props.children);
  const message = () => splitHeadline(translate(props.failure.message));
  return (
    <Callout tone="danger" role={props.quiet ? undefined : "alert"}>
      <p>
        <strong>{message().headline}</strong>
        {message().rest}
      </p>
      <p>{translate(props.failure.remedy)}</p>
      <Show when={props.failure.command}>{(command) => <CodeBlock text={command()} wrap />}</Show>
      <Show when={props.failure.detail}>
        {(detail) => (
          <Disclosure class="small" summary={t`Details`} open={detail().length < 300}>
            <CodeBlock text={detail()} wrap />
          </Disclosure>
        )}
      </Show>
      <Show when={actions.toArray().some(Boolean)}>
        <div class="row wrap">{actions()}</div>
      </Show>
    </Callout>
  );
}
