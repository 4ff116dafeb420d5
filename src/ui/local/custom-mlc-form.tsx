import { createSignal, Show } from "solid-js";
import type { LocalChoice } from "../../models/local/local-choice.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { Field } from "../kit/field.tsx";
import { createAction } from "./action.ts";

export function CustomMlcForm(props: { onGet(choice: LocalChoice): Promise<void> }) {
  const action = createAction();
  const [weights, setWeights] = createSignal("");
  const [library, setLibrary] = createSignal("");

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const { onGet } = props;
    const choice = worker.local.customMlc(weights(), library());
    action.run(() => choice.then(onGet));
  }

  return (
    <form class="stack" onSubmit={submit}>
      <Field label={t`Address of the weights`} hint={t`The repository that holds mlc-chat-config.json.`}>
        <input
          type="url"
          required
          value={weights()}
          onInput={(event) => setWeights(event.currentTarget.value)}
        />
      </Field>
      <Field
        label={t`Address of the model library`}
        hint={t`The model's compiled .wasm file. It is code and runs in this page, so use only one that you trust.`}
      >
        <input
          type="url"
          required
          value={library()}
          onInput={(event) => setLibrary(event.currentTarget.value)}
        />
      </Field>
      <div class="row">
        <Button type="submit" busy={action.busy()}>{t`Add the model`}</Button>
      </div>
      <Show when={action.failure()}>{(failure) => <FailureView failure={failure()} />}</Show>
    </form>
  );
}
