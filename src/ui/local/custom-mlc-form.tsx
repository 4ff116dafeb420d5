import type { LocalChoice } from "../../models/local/local-choice.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Button } from "../kit/button.tsx";
import { draftOf, neverStored } from "../kit/draft.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { TextField } from "../kit/field.tsx";

export function CustomMlcForm(props: { onGet: (choice: LocalChoice) => Promise<void> }) {
  const action = createAction();
  // A signed address is a credential.
  const typed = (field: string) => draftOf<string>(["own MLC model", field], neverStored);
  const weights = () => typed("weights").value() ?? "";
  const library = () => typed("library").value() ?? "";

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    action.run(worker.local.customMlc(weights(), library()).then(props.onGet));
  }

  return (
    <form class="stack" onSubmit={submit}>
      <TextField
        label={t`Address of the weights`}
        hint={t`The repository that holds mlc-chat-config.json.`}
        type="url"
        required
        value={weights()}
        onText={typed("weights").set}
      />
      <TextField
        label={t`Address of the model library`}
        hint={t`The model's compiled .wasm file. It is code and runs in this page, so use only one that you trust.`}
        type="url"
        required
        value={library()}
        onText={typed("library").set}
      />
      <div class="row">
        <Button type="submit" busy={action.busy()}>{t`Add the model`}</Button>
      </div>
      <FailureView failure={action.failure()} />
    </form>
  );
}
