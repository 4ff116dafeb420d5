import { Match, Show, Switch } from "solid-js";
import type { Difference, ResendPreview } from "../../../worker/inspector/resend/views.ts";
import { t } from "../../i18n/index.ts";
import { Callout } from "../../kit/callout.tsx";
import { CodeBlock } from "../../kit/code-block.tsx";
import { Disclosure } from "../../kit/disclosure.tsx";
import { formatBytes } from "../../kit/format.ts";
import { ChangeList, DiffLines } from "../change-list.tsx";

/** How the request differs from the recorded one, or why there is none to go by. */
export function DifferenceView(props: { preview: ResendPreview; isEditing: boolean }) {
  return (
    <>
      <Switch>
        <Match when={props.preview.basis === "transcript"}>
          <Callout tone="warning">
            <p>{t`This request is rebuilt. The file holds the messages but not the request, so the agent's own prompt, tools and fields may be missing.`}</p>
          </Callout>
        </Match>
        <Match when={props.preview.basis === "unsendable"}>
          <Callout tone="warning">
            <p>{t`This request is rebuilt from the recorded prompt, tools and messages, because the recorded one is in a form that Wireloupe reads but does not send.`}</p>
          </Callout>
        </Match>
        <Match when={props.preview.usesStoredHistory}>
          <Callout tone="warning">
            <p>{t`This request refers to a history that the provider has stored. Only the same provider and account can answer it.`}</p>
          </Callout>
        </Match>
      </Switch>
      <Show when={props.preview.difference}>{(difference) => <Changes difference={difference()} />}</Show>
      <Show when={!props.isEditing}>
        <Disclosure
          summary={
            props.preview.endpoint
              ? t`The body, byte for byte: ${formatBytes(new Blob([props.preview.text]).size)}`
              : t`What the model gets, written as a chat completion`
          }
        >
          <CodeBlock text={props.preview.text} wrap />
        </Disclosure>
      </Show>
    </>
  );
}

function Changes(props: { difference: Difference }) {
  return (
    <Show
      when={props.difference.lines.length > 0}
      fallback={
        <Callout tone="success" role="status">
          <p>
            {props.difference.isIdentical
              ? t`Identical to the recorded request, byte for byte.`
              : t`The same as the recorded request, but for white space.`}
          </p>
        </Callout>
      }
    >
      <section class="stack tight" aria-label={t`How it differs from the recorded request`}>
        <h3>{t`How it differs from the recorded request`}</h3>
        <ChangeList changes={props.difference.changes} />
        <Disclosure open={props.difference.changes.length === 0} summary={t`Every changed line of the JSON`}>
          <DiffLines lines={props.difference.lines} />
        </Disclosure>
      </section>
    </Show>
  );
}
