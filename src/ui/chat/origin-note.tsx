import { FileInput } from "lucide";
import { For, Show } from "solid-js";
import { t, translate } from "../i18n/index.ts";
import { Callout } from "../kit/callout.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { conversation } from "../state/conversation.ts";

/** Where an imported conversation came from, and what of it could not be read. */
export function OriginNote() {
  return (
    <Show when={conversation().origin}>
      {(origin) => (
        <Callout icon={FileInput}>
          <p>{translate(origin().label ?? "") || t`Read from a file.`}</p>
          <Show when={origin().omissions.length > 0}>
            <Disclosure
              summary={t`Left out: ${origin().omissions.length}`}
              open={origin().omissions.length <= 3}
            >
              <ul class="small">
                <For each={origin().omissions}>{(omission) => <li>{translate(omission)}</li>}</For>
              </ul>
            </Disclosure>
          </Show>
        </Callout>
      )}
    </Show>
  );
}
