import { Match, Switch } from "solid-js";
import { onDemand } from "../kit/boundary.tsx";

const RunAgainDialog = onDemand(() => import("./run-again-dialog.tsx"));
const EditReplyDialog = onDemand(() => import("./edit-reply-dialog.tsx"));
const EditResultDialog = onDemand(() => import("./edit-result-dialog.tsx"));

/** A way to try a turn again that needs the user's words or choice first. */
export interface Edit {
  kind: "changes" | "reword" | "choose-model" | "edit-reply" | "edit-result";
  toolKey?: string;
  toolCallId?: string;
}

export function EditDialog(props: { messageId: string; edit: Edit | undefined; onClose: () => void }) {
  return (
    <Switch>
      <Match when={props.edit?.kind === "edit-reply"}>
        <EditReplyDialog messageId={props.messageId} onClose={props.onClose} />
      </Match>
      <Match when={props.edit?.kind === "edit-result"}>
        <EditResultDialog
          messageId={props.messageId}
          toolCallId={props.edit?.toolCallId}
          onClose={props.onClose}
        />
      </Match>
      <Match when={props.edit}>
        <RunAgainDialog
          messageId={props.messageId}
          toolKey={props.edit?.toolKey}
          choosingModel={props.edit?.kind === "choose-model"}
          onClose={props.onClose}
        />
      </Match>
    </Switch>
  );
}
