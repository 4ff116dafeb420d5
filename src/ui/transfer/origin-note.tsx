import { createMemo, For, Show } from "solid-js";
import { t, translate } from "../i18n/index.ts";
import { Callout } from "../kit/callout.tsx";
import { conversation } from "../state/conversation.ts";
import "./transfer.css";

/** Where the open conversation came from, and what of it could not be read. */
export default function OriginNote() {
  const origin = createMemo(() => conversation().origin);
  const omissions = () => origin()?.omissions ?? [];
  const hasCanned = () => conversation().settings.userTools.some(({ body }) => body.kind === "canned");
  return (
    <div class="origin-note">
      <Callout tone={omissions().length > 0 ? "warning" : "neutral"}>
        <Show when={origin()?.label}>
          {(label) => (
            <p>
              {translate(label())}{" "}
              {hasCanned() && t`From here on, its tools answer with the results that were recorded.`}
            </p>
          )}
        </Show>
        <Show when={omissions().length > 0}>
          <p>
            <strong>{t`Not all of it could be read:`}</strong>
          </p>
          <ul>
            <For each={omissions()}>{(omission) => <li>{translate(omission)}</li>}</For>
          </ul>
        </Show>
      </Callout>
    </div>
  );
}
