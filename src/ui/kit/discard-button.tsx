import { Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "./button.tsx";
import type { Draft } from "./draft.ts";

/** For a form without Cancel. Closing a form keeps its draft, so this is the way back to the saved state. */
export function DiscardButton(props: { draft: Pick<Draft<unknown>, "value" | "discard">; small?: boolean }) {
  return (
    <Show when={props.draft.value() !== undefined}>
      <Button
        small={props.small}
        variant="ghost"
        onClick={() => props.draft.discard()}
      >{t`Discard my edits`}</Button>
    </Show>
  );
}
