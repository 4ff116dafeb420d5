import { FilePenLine, PencilLine, RotateCcw } from "lucide";
import { createSignal } from "solid-js";
import { t } from "../i18n/index.ts";
import { Menu } from "../kit/menu.tsx";
import { isRunning, messages } from "../state/conversation.ts";
import { type Edit, EditDialog } from "./edit-dialog.tsx";

export function TryAgainMenu(props: { messageId: string }) {
  const [edit, setEdit] = createSignal<Edit>();
  const hasResult = () =>
    messages().some(({ role, parentId }) => role === "tool" && parentId === props.messageId);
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
            label: t`Edit the reply`,
            hint: t`Rewrite what the model wrote, and go on from there`,
            icon: PencilLine,
            onSelect: () => setEdit({ kind: "edit-reply" }),
          },
          {
            label: t`Edit the result`,
            hint: t`Rewrite what the tool answered, and go on from there`,
            icon: FilePenLine,
            disabled: !hasResult(),
            onSelect: () => setEdit({ kind: "edit-result" }),
          },
        ]}
      />
      <EditDialog messageId={props.messageId} edit={edit()} onClose={() => setEdit(undefined)} />
    </>
  );
}
