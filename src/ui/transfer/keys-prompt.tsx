import { lazy, Show } from "solid-js";
import { Boundary } from "../kit/boundary.tsx";
import { keysQuestion } from "./save-file.ts";

const KeysDialog = lazy(() => import("./keys-dialog.tsx"));

/** Asks about the key-shaped text in a download, whichever view started it. */
export function KeysPrompt() {
  return (
    <Show when={keysQuestion()} keyed>
      {(question) => (
        <Boundary inline>
          <KeysDialog question={question} />
        </Boundary>
      )}
    </Show>
  );
}
