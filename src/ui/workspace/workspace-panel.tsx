import { Download, FilePlus, FileText, FolderOpen, Trash, Upload } from "lucide";
import { createDeferred, createSignal, For, Show } from "solid-js";
import type { Failure } from "../../agent/failure.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { download } from "../kit/download.ts";
import { Empty } from "../kit/empty.tsx";
import { failureOf } from "../kit/failure-of.ts";
import { FailureView } from "../kit/failure-view.tsx";
import { formatCompact } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { reportFailure, toastWithUndo } from "../kit/toast.ts";
import { Toggle } from "../kit/toggle.tsx";
import { conversation, conversationId, messages, settings } from "../state/conversation.ts";
import { createToolEntries, switchTools } from "../tools/tool-entries.ts";
import { isOn } from "../tools/tool-groups.ts";
import { inChosenEncoding } from "../transfer/ask-encoding.ts";
import "./workspace-panel.css";

const FileEditor = onDemand(() => import("./file-editor.tsx"));

export default function WorkspacePanel() {
  // A change to a file shows first in the header, and then moves into a message.
  const files = createDeferred(() => (messages(), worker.tools.listFiles(conversation().id)));
  const [editing, setEditing] = createSignal<{ path?: string }>();
  const [refusals, setRefusals] = createSignal<Refusal[]>(() => (conversationId(), []));
  let picker!: HTMLInputElement;

  const add = (picked: File[]) => void addFiles(conversationId(), picked).then(setRefusals, reportFailure);
  async function replace(refusal: Refusal) {
    const again = await addFiles(conversationId(), [refusal.file], true);
    setRefusals((all) => all.flatMap((other) => (other === refusal ? again : [other])));
  }

  const buttons = () => (
    <>
      <Button small icon={Upload} onClick={() => picker.click()}>{t`Add files`}</Button>
      <Button small icon={FilePlus} onClick={() => setEditing({})}>{t`New file`}</Button>
    </>
  );

  return (
    <div
      class="workspace-panel stack"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        add([...(event.dataTransfer?.files ?? [])]);
      }}
    >
      <ModelAccess />
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        aria-label={t`Files for the workspace`}
        onChange={({ currentTarget }) => {
          add([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
      <For each={refusals()}>
        {(refusal) => (
          <FailureView failure={refusal.failure}>
            <Show when={refusal.failure.code === "file-exists"}>
              <Button small onClick={() => replace(refusal)}>{t`Replace it`}</Button>
            </Show>
            <Button
              small
              variant="ghost"
              onClick={() => setRefusals((all) => all.filter((other) => other !== refusal))}
            >{t`Dismiss`}</Button>
          </FailureView>
        )}
      </For>
      <Show
        when={files().length > 0}
        fallback={
          <Empty
            icon={FolderOpen}
            title={t`No files yet`}
            text={t`Drop text files here, or let the model write some. They are saved with this conversation.`}
          >
            {buttons()}
          </Empty>
        }
      >
        <ul class="file-list plain-list boxed" aria-label={t`Workspace files`}>
          <For each={files()} keyed={(file) => file.path}>
            {(file) => (
              <li class="row">
                <button
                  type="button"
                  class="file-name row grow"
                  onClick={() => setEditing({ path: file().path })}
                >
                  <Icon icon={FileText} size={14} />
                  <code class="truncate">{file().path}</code>
                </button>
                <span class="small muted numeric">{t`${formatCompact(file().characters)} chars`}</span>
                <IconButton
                  small
                  icon={Download}
                  label={t`Download ${file().path}`}
                  onClick={() => downloadFile(conversationId(), file().path)}
                />
                <IconButton
                  small
                  icon={Trash}
                  label={t`Delete ${file().path}`}
                  onClick={() => deleteFile(conversationId(), file().path)}
                />
              </li>
            )}
          </For>
        </ul>
        <div class="row wrap">{buttons()}</div>
      </Show>
      <Show when={editing()} keyed>
        {({ path }) => <FileEditor path={path} onClose={() => setEditing(undefined)} />}
      </Show>
    </div>
  );
}

function ModelAccess() {
  const entries = createToolEntries("browser");
  const fileTools = () => entries().filter(({ source }) => source === "workspace");
  return (
    <div class="card">
      <Toggle
        label={t`Give the model the file tools`}
        hint={t`It can then read, search and change these files.`}
        checked={fileTools().some((entry) => isOn(entry, settings()))}
        disabled={fileTools().length === 0}
        onChange={(enabled) => switchTools(fileTools(), enabled)}
      />
    </div>
  );
}

interface Refusal {
  file: File;
  failure: Failure;
}

/** Adds those that it can, and gives the others. */
async function addFiles(id: string, files: File[], overwrite = false): Promise<Refusal[]> {
  const refusals: Refusal[] = [];
  for (let file of files) {
    // A refusal holds the converted file, so that replacing does not ask for the encoding again.
    await inChosenEncoding(file, (text) =>
      worker.tools.writeFile(id, text.name, (file = text), overwrite),
    ).catch((thrown: unknown) => refusals.push({ file, failure: failureOf(thrown) }));
  }
  return refusals;
}

async function downloadFile(id: string, path: string): Promise<void> {
  const text = await worker.tools.readFile(id, path);
  if (text !== undefined) download(path.slice(path.lastIndexOf("/") + 1), text);
}

async function deleteFile(id: string, path: string): Promise<void> {
  const text = await worker.tools.readFile(id, path);
  if (text === undefined) return;
  await worker.tools.deleteFile(id, path);
  toastWithUndo(t`Deleted ${path}.`, () => worker.tools.writeFile(id, path, text));
}
