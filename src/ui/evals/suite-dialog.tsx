import { createSignal, Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { failureOf } from "../kit/failure-of.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { refresh } from "./state.ts";

export function SuiteDialog(props: { id: string; text: string; onClose: () => void }) {
  const [text, setText] = createSignal(() => props.text);
  const [failure, setFailure] = createSignal<Failure>();

  async function save() {
    try {
      await worker.evals.saveSuite(text(), props.id);
      refresh();
      props.onClose();
    } catch (thrown) {
      setFailure(failureOf(thrown));
    }
  }

  return (
    <Dialog
      wide
      title={t`Edit the suite`}
      onClose={() => props.onClose()}
      footer={<Button variant="primary" onClick={() => void save()}>{t`Save`}</Button>}
    >
      <textarea
        class="mono"
        rows="20"
        spellcheck="false"
        aria-label="JSON"
        value={text()}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <Show when={failure()}>{(shown) => <FailureView failure={shown()} />}</Show>
    </Dialog>
  );
}
