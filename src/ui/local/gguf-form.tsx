import { FolderOpen } from "lucide";
import type { Cpu } from "../../models/local/device.ts";
import type { LocalChoice } from "../../models/local/local-choice.ts";
import { worker } from "../../worker/client.ts";
import { sentenceGap, t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Button } from "../kit/button.tsx";
import { draftOf, neverStored } from "../kit/draft.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { Field } from "../kit/field.tsx";

export function GgufForm(props: {
  cpu: Extract<Cpu, { usable: true }>;
  triesGpu: boolean;
  onGet: (choice: LocalChoice) => Promise<void>;
  onUse: (choice: LocalChoice) => void;
}) {
  const action = createAction();
  // A signed address is a credential.
  const typed = draftOf<string>(["GGUF model", "address"], neverStored);
  const address = () => typed.value() ?? "";
  let picker!: HTMLInputElement;

  function fromAddress(event: SubmitEvent): void {
    event.preventDefault();
    action.run(worker.local.ggufAt(address()).then(props.onGet));
  }

  function fromDisk(): void {
    const file = picker.files?.[0];
    picker.value = "";
    if (file) action.run(worker.local.addFile(file).then(props.onUse));
  }

  return (
    <form class="stack" onSubmit={fromAddress}>
      <p class="small muted">
        {props.triesGpu && t`It runs on the GPU, and on the CPU if that fails.` + sentenceGap()}
        {t`Inference on the CPU is slow: expect a few tokens a second, and a minute or more for the first prompt.`}
        {sentenceGap()}
        {props.cpu.isolated
          ? t`It will use ${props.cpu.threads} threads.`
          : t`It will use one thread, because this page is not cross-origin isolated.`}
      </p>
      <div class="row wrap local-form-row">
        <Field class="local-lead" label={t`Address of a .gguf file`}>
          <input
            inputmode="url"
            required
            spellcheck="false"
            autocapitalize="off"
            placeholder="https://huggingface.co/owner/repository/blob/main/model.gguf"
            value={address()}
            onInput={(event) => typed.set(event.currentTarget.value)}
          />
        </Field>
        <Button type="submit" busy={action.busy()}>{t`Download the file`}</Button>
        <Button
          icon={FolderOpen}
          disabled={action.busy()}
          onClick={() => picker.click()}
        >{t`Open from disk`}</Button>
        <input
          ref={picker}
          type="file"
          accept=".gguf"
          hidden
          aria-label={t`GGUF file from disk`}
          onChange={fromDisk}
        />
      </div>
      <FailureView failure={action.failure()} />
    </form>
  );
}
