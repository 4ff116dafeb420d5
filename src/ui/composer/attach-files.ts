import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { reportFailure, toast } from "../kit/toast.ts";
import { conversationId } from "../state/conversation.ts";
import { changeDraft } from "../state/message-draft.ts";
import { inChosenEncoding } from "../transfer/ask-encoding.ts";

const MAX_FILES = 20;

/** Each file that cannot be attached says why, and the others still are. */
export async function attachFiles(files: File[]): Promise<void> {
  if (files.length > MAX_FILES)
    return toast(t`Nothing was attached. Choose at most ${MAX_FILES} files at a time.`);
  const id = conversationId();
  for (const file of files) {
    try {
      const part = await inChosenEncoding(file, worker.attachments.read);
      changeDraft((draft) => ({ ...draft, attachments: [...draft.attachments, part] }), id);
    } catch (thrown) {
      reportFailure(thrown);
    }
  }
}

export function pickFiles(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => void attachFiles([...(input.files ?? [])]));
  input.click();
}
