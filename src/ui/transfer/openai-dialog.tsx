import { Download } from "lucide";
import { createSignal } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { Field } from "../kit/field.tsx";
import { conversationId, settings } from "../state/conversation.ts";
import { saveFile } from "./save-file.ts";

export default function OpenAiDialog(props: { onClose: () => void }) {
  const [content, setContent] = createSignal("messages");
  const [protocol, setProtocol] = createSignal(() => settings().protocol);

  function save() {
    const chosen = { id: conversationId(), protocol: protocol() };
    if (content() === "messages") saveFile({ format: "openai", ...chosen });
    else saveFile({ format: "fine-tuning", ...chosen, ...(content() === "every" && { id: undefined }) });
    props.onClose();
  }

  return (
    <Dialog
      title={t`OpenAI format`}
      onClose={props.onClose}
      footer={<Button variant="primary" icon={Download} onClick={save}>{t`Download`}</Button>}
    >
      <Field
        label={t`Content`}
        hint={
          content() === "messages"
            ? t`JSON: the messages and tools of a Chat Completions request.`
            : t`JSON Lines: a conversation on each line, up to its last reply, without reasoning.`
        }
      >
        <select value={content()} onChange={(event) => setContent(event.currentTarget.value)}>
          <option value="messages">{t`Messages of this branch`}</option>
          <option value="one">{t`Fine-tuning data: this branch`}</option>
          <option value="every">{t`Fine-tuning data: all conversations`}</option>
        </select>
      </Field>
      <Field
        label={t`Calls are written as`}
        hint={t`Every turn is rendered this way, whichever protocol it ran under.`}
      >
        <select
          value={protocol()}
          onChange={(event) => setProtocol(event.currentTarget.value === "xml" ? "xml" : "native")}
        >
          <option value="native">{t`Function calls`}</option>
          <option value="xml">{t`XML tags`}</option>
        </select>
      </Field>
    </Dialog>
  );
}
