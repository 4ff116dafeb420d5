import type { JSX } from "@solidjs/web";
import { children, Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { t, translate } from "../i18n/index.ts";
import { Callout } from "./callout.tsx";
import { CodeBlock } from "./code-block.tsx";
import { Disclosure } from "./disclosure.tsx";
import { splitHeadline } from "./split-headline.ts";

/** Cause and remedy, translated. `children` are buttons. It is an `alert` unless `quiet`, for old news. */
export function FailureView(props: { failure: Failure; quiet?: boolean; children?: JSX.Element }) {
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
