import { Pencil } from "lucide";
import { createMemo, Show, untrack } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Button } from "../kit/button.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { TextArea, TextField } from "../kit/field.tsx";
import { conversationId } from "../state/conversation.ts";
import { editorDraft } from "../state/conversation-draft.ts";

/** Shows a file and lets the user change it. Without `path`, it writes a new one. */
export default function FileEditor(props: { path?: string; onClose: () => void }) {
  const existing = untrack(() => props.path);
  const stored = createMemo(
    async () => (existing && (await worker.tools.readFile(conversationId(), existing))) ?? "",
  );
  const draft = editorDraft<{ path: string; text: string }>(() => ["file", existing ?? ""]);
  const path = () => draft.value()?.path ?? existing ?? "";
  const typed = () => draft.value()?.text ?? (existing === undefined ? "" : undefined);
  const setPath = (changed: string) => draft.set({ path: changed, text: typed() ?? "" });
  const setTyped = (text: string) => draft.set({ path: path(), text });
  const action = createAction();

  function finish() {
    draft.discard();
    props.onClose();
  }

  async function save() {
    // A text area turns every line ending into "\n".
    const text = (typed() ?? "").replace(/\r?\n/g, stored().includes("\r\n") ? "\r\n" : "\n");
    await worker.tools.writeFile(conversationId(), path(), text, existing !== undefined);
    finish();
  }

  return (
    <Dialog
      wide
      title={existing ?? t`New file`}
      onClose={props.onClose}
      footer={
        <Show
          when={typed() !== undefined}
          fallback={<Button icon={Pencil} onClick={() => setTyped(stored())}>{t`Edit file`}</Button>}
        >
          <Button onClick={finish}>{t`Cancel`}</Button>
          <Button variant="primary" onClick={() => action.run(save())}>
            {t`Save file`}
          </Button>
        </Show>
      }
    >
      <Show when={existing === undefined}>
        <TextField
          label={t`Path`}
          class="mono"
          autofocus
          autocomplete="off"
          spellcheck="false"
          placeholder="notes/plan.md"
          value={path()}
          onText={setPath}
        />
      </Show>
      <Show
        when={typed() !== undefined}
        fallback={
          <CodeBlock class="file-text" text={stored()} language={/\.(\w+)$/.exec(path())?.[1]} wrap />
        }
      >
        <TextArea
          label={t`Contents`}
          class="mono"
          rows={16}
          spellcheck="false"
          value={typed()}
          onText={setTyped}
        />
      </Show>
      <FailureView failure={action.failure()} />
    </Dialog>
  );
}
