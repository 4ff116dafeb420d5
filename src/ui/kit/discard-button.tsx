import { Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "./button.tsx";
import type { Draft } from "./draft.ts";

/** For a dialog without Cancel. Closing a dialog keeps its draft, so this is the way back to the saved state. */
export function DiscardButton(props: { draft: Pick<Draft<unknown>, "value" | "discard"> }) {
  return (
    <Show when={props.draft.value() !== undefined}>
      <Button variant="ghost" onClick={() => props.draft.discard()}>{t`Discard my edits`}</Button>
    </Show>
  );
}
