import { createSignal, onSettled, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { toast } from "../kit/toast.ts";
import { encodingQuestion } from "./ask-encoding.ts";
import {
  importFiles,
  importLink,
  importPasted,
  LINK_PREFIX,
  receive,
  restoreReport,
  setRestoreReport,
} from "./receive.ts";
import "./transfer.css";

const EncodingDialog = onDemand(() => import("./encoding-dialog.tsx"));
const RestoreDialog = onDemand(() => import("./restore-dialog.tsx"));

const LIKE_A_CAPTURE =
  /模型请求[：:]|\] REQUEST\b|llm payload|"role": ?"user"|"format": ?"wireloupe|"postData"|#snapshot=/;

/** Takes in what arrives without the file input: a share link, a served file, a drop and a paste. */
export default function Intake() {
  const [isDragging, setDragging] = createSignal(false);

  onSettled(() => {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("hashchange", openLink, { signal });
    addEventListener("paste", paste, { signal });
    addEventListener("dragover", (event) => setDragging(takes(event)), { signal });
    addEventListener("dragleave", (event) => event.relatedTarget ?? setDragging(false), { signal });
    addEventListener(
      "drop",
      (event) => {
        setDragging(false);
        if (takes(event)) importFiles([...(event.dataTransfer?.files ?? [])]);
      },
      { signal },
    );
    queueMicrotask(openLink);
    queueMicrotask(openServedFile);
    return () => listening.abort();
  });

  return (
    <>
      <Show when={isDragging()}>
        <div class="drop-hint">
          <p>{t`Drop a snapshot, a backup or a capture to open it`}</p>
        </div>
      </Show>
      <Show when={encodingQuestion()} keyed>
        {(question) => <EncodingDialog question={question} />}
      </Show>
      <Show when={restoreReport()} keyed>
        {(report) => <RestoreDialog report={report} onClose={() => setRestoreReport(undefined)} />}
      </Show>
    </>
  );
}

/** Claims a drag of files that no part of the page has claimed. */
function takes(event: DragEvent): boolean {
  const isInput = event.target instanceof HTMLInputElement && event.target.type === "file";
  if (event.defaultPrevented || isInput || !event.dataTransfer?.types.includes("Files")) return false;
  event.preventDefault();
  return true;
}

function openLink(): void {
  const { hash, pathname, search } = location;
  if (!hash.startsWith(LINK_PREFIX)) return;
  // A reload would add the conversation a second time.
  history.replaceState(history.state, "", pathname + search);
  importLink(hash.slice(LINK_PREFIX.length));
}

/** The address that `wireloupe open` prints. */
function openServedFile(): void {
  const url = new URL(location.href);
  const name = url.searchParams.get("open");
  if (name === null) return;
  url.searchParams.delete("open");
  history.replaceState(history.state, "", url);
  receive([{ name, read: () => worker.transfer.importServedFile() }]);
}

function paste({ clipboardData, defaultPrevented, target }: ClipboardEvent): void {
  if (defaultPrevented || !clipboardData || document.querySelector("dialog:modal")) return;
  const text = clipboardData.getData("text/plain");
  const field = target instanceof Element ? target.closest("input, textarea") : null;
  if (!field) {
    if (clipboardData.files.length > 0) importFiles([...clipboardData.files]);
    else if (text.trim()) importPasted(text);
  } else if (field.closest(".composer") && LIKE_A_CAPTURE.test(text)) {
    // It may just as well be something to ask the model about.
    toast(t`What you pasted looks like a recorded conversation.`, {
      label: t`Open it`,
      run: () => importPasted(text),
    });
  }
}
