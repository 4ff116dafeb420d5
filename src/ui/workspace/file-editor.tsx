import { Pencil } from "lucide";
import { createMemo, createSignal, lazy, Show, untrack } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { createAction } from "../kit/action.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Callout } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { TextArea, TextField } from "../kit/field.tsx";
import { withLineEndings } from "../schema-form/line-endings.ts";
import { conversationId } from "../state/conversation.ts";
import { editorDraft } from "../state/conversation-draft.ts";

const FileDiff = lazy(() => import("../tools/file-diff.tsx"));

/** Shows a file and lets the user change it. Without `path`, it writes a new one. */
export default function FileEditor(props: { path?: string; onClose: () => void }) {
  const existing = untrack(() => props.path);
  const stored = createMemo(
    async () => (existing && (await worker.tools.readFile(conversationId(), existing))) ?? "",
  );
  const draft = editorDraft<{ path: string; text: string; opened: string }>("file", existing ?? "");
  const path = () => draft.value()?.path ?? existing ?? "";
  const typed = () => draft.value()?.text ?? (existing === undefined ? "" : undefined);
  /** The file as it was when the edit began. */
  const opened = () => draft.value()?.opened ?? stored();
  const setPath = (changed: string) => draft.set({ path: changed, text: typed() ?? "", opened: "" });
  const setTyped = (text: string) => draft.set({ path: path(), text, opened: opened() });
  /** What a save found in place of `opened`. Without `now`, the file has been deleted. */
  const [conflict, setConflict] = createSignal<{ now: string | undefined }>();
  const action = createAction();

  function finish() {
    draft.discard();
    props.onClose();
  }

  async function save() {
    const text = withLineEndings(typed() ?? "", opened());
    if (existing === undefined) return worker.tools.writeFile(conversationId(), path(), text).then(finish);
    const { now: seen } = conflict() ?? { now: opened() };
    const found = await worker.tools.saveEdit(conversationId(), existing, seen, text);
    if (found) setConflict(found);
    else finish();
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
          <Button variant="primary" busy={action.busy()} onClick={() => action.run(save())}>
            {conflict() ? t`Overwrite it` : t`Save file`}
          </Button>
        </Show>
      }
    >
      <Show when={conflict()}>
        {(found) => (
          <>
            <Callout tone="warning">
              {found().now === undefined
                ? t`Nothing was saved. The file has been deleted since you began to edit it.`
                : t`Nothing was saved. The file has changed as follows since you began to edit it.`}
            </Callout>
            <Boundary>
              <FileDiff change={{ path: path(), before: opened(), after: found().now ?? "" }} />
            </Boundary>
          </>
        )}
      </Show>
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
