import { createSignal, onSettled, untrack } from "solid-js";
import type { Message } from "../../agent/message.ts";
import { textOf, worker } from "../../worker/client.ts";
import { AttachmentList } from "../composer/attachment-list.tsx";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { isComposing } from "../kit/is-composing.ts";
import { reportFailure } from "../kit/toast.ts";
import { conversationId, isRunning } from "../state/conversation.ts";
import { editorDraft } from "../state/conversation-draft.ts";
import { offerComposer } from "../state/navigate.ts";
import { resumeRun } from "../state/runs.ts";
import { withText } from "./with-text.ts";

/** Changes a message's text on a new branch. A user's message is then answered again. Escape keeps the edit for later. */
export function MessageEditor(props: { message: Message; onClose: () => void }) {
  /** `removed` has the positions of attachments in the message. */
  const draft = editorDraft<{ text: string; removed: number[] }>(
    "edited message",
    untrack(() => props.message.id),
  );
  const edit = () => draft.value() ?? { text: textOf(props.message), removed: [] };
  const remaining = () => props.message.content.filter((_, index) => !edit().removed.includes(index));
  const [saving, setSaving] = createSignal(false);
  const content = () => withText(remaining(), edit().text);
  const canSave = () => content().length > 0 && !isRunning() && !saving();
  let box!: HTMLTextAreaElement;

  onSettled(() => {
    box.focus();
    box.setSelectionRange(box.value.length, box.value.length);
  });

  function close() {
    props.onClose();
    offerComposer();
  }

  async function save() {
    if (!canSave()) return;
    const { id, role } = props.message;
    const conversation = conversationId();
    setSaving(true);
    try {
      await worker.conversations.editMessage(conversation, id, content());
      draft.discard();
      offerComposer();
      if (role === "user" && conversation === conversationId()) resumeRun();
    } catch (thrown) {
      setSaving(false);
      reportFailure(thrown);
    }
  }

  return (
    <div class="message-editor stack snug">
      <AttachmentList
        parts={remaining().filter(({ type }) => type === "image" || type === "file")}
        onRemove={(part) =>
          draft.set({ ...edit(), removed: [...edit().removed, props.message.content.indexOf(part)] })
        }
      />
      <textarea
        ref={box}
        rows="3"
        dir="auto"
        aria-label={t`Edited text`}
        defaultValue={untrack(edit).text}
        onInput={() => draft.set({ ...edit(), text: box.value })}
        onKeyDown={(event) => {
          const saves = event.key === "Enter" && !event.shiftKey;
          if (isComposing(event) || (!saves && event.key !== "Escape")) return;
          event.preventDefault();
          if (saves) void save();
          else close();
        }}
      />
      <div class="row wrap">
        <Button variant="primary" disabled={!canSave()} onClick={() => void save()}>
          {props.message.role === "user" ? t`Save and run` : t`Save`}
        </Button>
        <Button
          onClick={() => {
            draft.discard();
            close();
          }}
        >{t`Cancel`}</Button>
        <span class="hint">{t`The original stays, as a branch.`}</span>
      </div>
    </div>
  );
}
