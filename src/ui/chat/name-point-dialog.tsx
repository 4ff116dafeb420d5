import { createUniqueId } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { Field } from "../kit/field.tsx";
import { reportFailure } from "../kit/toast.ts";
import { conversation, conversationId } from "../state/conversation.ts";

export function NamePointDialog(props: { messageId: string; onClose: () => void }) {
  const formId = createUniqueId();
  let input!: HTMLInputElement;
  const suggestion = () => t`Point ${conversation().checkpoints.length + 1}`;

  function save(event: SubmitEvent) {
    event.preventDefault();
    worker.conversations
      .addCheckpoint(conversationId(), props.messageId, input.value.trim() || suggestion())
      .catch(reportFailure);
    props.onClose();
  }

  return (
    <Dialog
      title={t`Name this point`}
      onClose={() => props.onClose()}
      footer={<Button type="submit" form={formId} variant="primary">{t`Save`}</Button>}
    >
      <form id={formId} class="stack" onSubmit={save}>
        <Field
          label={t`Name`}
          hint={t`The bookmark in the header returns to it, with the settings and files of that moment.`}
        >
          <input ref={input} autofocus autocomplete="off" maxlength={100} placeholder={suggestion()} />
        </Field>
      </form>
    </Dialog>
  );
}
