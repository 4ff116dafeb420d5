import { Show } from "solid-js";
import type { TextProblem } from "../../../models/endpoint/recorded/read-edited.ts";
import { t, translate } from "../../i18n/index.ts";
import { Button } from "../../kit/button.tsx";
import { Field } from "../../kit/field.tsx";

export function RequestEditor(props: {
  text: string;
  problem: TextProblem | undefined;
  onText: (text: string) => void;
  onStartOver: () => void;
}) {
  let box!: HTMLTextAreaElement;

  function goTo({ offset }: TextProblem) {
    // A browser scrolls to the caret when the box gets the focus, but not to a selection.
    box.setSelectionRange(offset, offset);
    box.focus();
    box.setSelectionRange(offset, offset + 1);
  }

  return (
    <div class="stack tight">
      <Field label={t`Request body`} error={props.problem && translate(props.problem.message)}>
        <textarea
          ref={box}
          class="request-editor mono"
          spellcheck="false"
          autocapitalize="off"
          value={props.text}
          onInput={() => props.onText(box.value)}
        />
      </Field>
      <div class="row wrap">
        <Show when={props.problem}>
          {(problem) => <Button small onClick={() => goTo(problem())}>{t`Go to the error`}</Button>}
        </Show>
        <Button small variant="ghost" onClick={() => props.onStartOver()}>{t`Discard my edits`}</Button>
      </div>
    </div>
  );
}
