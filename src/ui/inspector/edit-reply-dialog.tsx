import { untrack } from "solid-js";
import type { HandReply } from "../../models/by-hand/hand-reply.ts";
import { worker } from "../../worker/client.ts";
import { ReplyEditor } from "../by-hand/reply-editor.tsx";
import { t } from "../i18n/index.ts";
import { editorDraft } from "../state/conversation-draft.ts";
import { BranchDialog } from "./branch-dialog.tsx";

export default function EditReplyDialog(props: { messageId: string; onClose: () => void }) {
  const draft = editorDraft<HandReply>(
    "reply",
    untrack(() => props.messageId),
  );
  return (
    <BranchDialog
      title={t`Edit the reply`}
      messageId={props.messageId}
      draft={() => draft}
      onClose={props.onClose}
      onRun={(place, turn) => worker.inspector.editReply(place, draft.value() ?? turn.reply)}
    >
      {(turn) => (
        <>
          <p class="muted">{t`Your version is parsed as if the model had written it, and its calls run.`}</p>
          <ReplyEditor
            reply={draft.value() ?? turn().reply}
            starters={turn().starters}
            functions={!turn().inText}
            onChange={draft.set}
          />
        </>
      )}
    </BranchDialog>
  );
}
