import { For } from "solid-js";
import type { FoundKey } from "../../formats/secrets/key-shapes.ts";
import { t, translate } from "../i18n/index.ts";

const MAX_LISTED = 8;

export function KeyList(props: { keys: FoundKey[] }) {
  return (
    <>
      <dl class="transfer-facts">
        <For each={props.keys.slice(0, MAX_LISTED)}>
          {(key) => (
            <>
              <dt>{translate(key.kind)}</dt>
              <dd>{key.preview}</dd>
            </>
          )}
        </For>
      </dl>
      {props.keys.length > MAX_LISTED && <p class="hint">{t`And ${props.keys.length - MAX_LISTED} more.`}</p>}
    </>
  );
}
