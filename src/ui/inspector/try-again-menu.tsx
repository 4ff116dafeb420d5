import { Braces, FilePenLine, FlaskConical, PencilLine, RotateCcw } from "lucide";
import { createSignal } from "solid-js";
import { t } from "../i18n/index.ts";
import { Menu } from "../kit/menu.tsx";
import { isRunning } from "../state/conversation.ts";
import { editRequest } from "../state/runs.ts";
import { type Edit, EditDialog } from "./edit-dialog.tsx";
import { showFindings } from "./navigation.ts";

export function TryAgainMenu(props: { messageId: string; exchangeId?: string; hasResults: boolean }) {
  const [edit, setEdit] = createSignal<Edit>();
  return (
    <>
      <Menu
        small
        icon={RotateCcw}
        label={t`Try again`}
        disabled={isRunning()}
        items={[
          {
            label: t`Run with changes`,
            hint: t`Another protocol, model, prompt or tool description`,
            icon: RotateCcw,
            onSelect: () => setEdit({ kind: "changes" }),
          },
          {
            label: t`Ask why a tool was missed`,
            hint: t`Name the tool, and find the cause by experiment`,
            icon: FlaskConical,
            onSelect: () => showFindings(props.messageId),
          },
          {
            label: t`Edit this request and send`,
            hint: t`Change its JSON, and send exactly that`,
            icon: Braces,
            onSelect: () => editRequest(props.messageId, props.exchangeId),
          },
          {
            label: t`Edit the reply`,
            hint: t`Rewrite what the model wrote, and go on from there`,
            icon: PencilLine,
            onSelect: () => setEdit({ kind: "edit-reply" }),
          },
          {
            label: t`Edit the result`,
            hint: t`Rewrite what the tool answered, and go on from there`,
            icon: FilePenLine,
            disabled: !props.hasResults,
            onSelect: () => setEdit({ kind: "edit-result" }),
          },
        ]}
      />
      <EditDialog messageId={props.messageId} edit={edit()} onClose={() => setEdit(undefined)} />
    </>
  );
}
