import { createSignal, For, Show, untrack } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { Editables, Place } from "../../worker/inspector/views.ts";
import { t } from "../i18n/index.ts";
import { Field, TextArea } from "../kit/field.tsx";
import { Toggle } from "../kit/toggle.tsx";
import { editorDraft } from "../state/conversation-draft.ts";
import { BranchDialog } from "./branch-dialog.tsx";

type Result = Editables["results"][number];

export default function EditResultDialog(props: {
  messageId: string;
  toolCallId?: string;
  onClose: () => void;
}) {
  const [chosenId, setChosenId] = createSignal(() => props.toolCallId);
  const messageId = untrack(() => props.messageId);
  /** Each call has its own, since a run takes only the result on show. */
  const draftFor = (result?: Result) => editorDraft<Result>("result", messageId, result?.toolCallId ?? "");
  const setEdited = (result: Result) => draftFor(result).set(result);

  const chosen = ({ results }: Editables) =>
    results.find(({ toolCallId }) => toolCallId === chosenId()) ?? results[0];
  const current = (turn: Editables) => draftFor(chosen(turn)).value() ?? chosen(turn);

  async function save(place: Place, turn: Editables) {
    const result = current(turn);
    if (result) await worker.inspector.editResult(place, result.toolCallId, result);
  }

  return (
    <BranchDialog
      title={t`Edit the result`}
      messageId={props.messageId}
      draft={(turn) => draftFor(chosen(turn))}
      onClose={props.onClose}
      onRun={save}
    >
      {(turn) => (
        <Show
          when={current(turn())}
          fallback={<p>{t`This turn called no tool. Edit its reply to make it call one.`}</p>}
        >
          {(result) => (
            <>
              <p class="muted">{t`The tool does not run again. The model gets your text as its result.`}</p>
              <Show when={turn().results.length > 1}>
                <Field label={t`Call`}>
                  <select
                    onChange={(event) =>
                      setChosenId(turn().results[event.currentTarget.selectedIndex]?.toolCallId)
                    }
                  >
                    <For each={turn().results}>
                      {(option, index) => (
                        <option selected={option.toolCallId === result().toolCallId}>
                          {index() + 1}. {option.toolName}
                        </option>
                      )}
                    </For>
                  </select>
                </Field>
              </Show>
              <TextArea
                label={t`Result of ${result().toolName}`}
                class="mono"
                rows={10}
                spellcheck="false"
                value={result().text}
                onText={(text) => setEdited({ ...result(), text })}
              />
              <Toggle
                label={t`It is an error`}
                checked={result().isError}
                onChange={(isError) => setEdited({ ...result(), isError })}
              />
            </>
          )}
        </Show>
      )}
    </BranchDialog>
  );
}
