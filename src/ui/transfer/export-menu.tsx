import { Download } from "lucide";
import { createSignal } from "solid-js";
import { t } from "../i18n/index.ts";
import { onDemand } from "../kit/boundary.tsx";
import { Menu, type MenuItem } from "../kit/menu.tsx";
import { conversationId, messages } from "../state/conversation.ts";
import { saveFile } from "./save-file.ts";

const CodeDialog = onDemand(() => import("./code-dialog.tsx"));
const OpenAiDialog = onDemand(() => import("./openai-dialog.tsx"));
const ShareDialog = onDemand(() => import("./share-dialog.tsx"));

export default function ExportMenu() {
  const [dialog, setDialog] = createSignal<"openai" | "share" | "code">();
  const close = () => setDialog(undefined);

  function items(): MenuItem[] {
    const id = conversationId();
    const disabled = messages().length === 0;
    return [
      {
        label: t`Snapshot`,
        hint: t`Every branch, the settings and the wire record`,
        onSelect: () => saveFile({ format: "snapshot", id }),
      },
      {
        label: t`Markdown`,
        hint: t`This branch, for reading`,
        disabled,
        onSelect: () => saveFile({ format: "markdown", id }),
      },
      {
        label: t`OpenAI format…`,
        hint: t`A message list, or fine-tuning data`,
        disabled,
        onSelect: () => setDialog("openai"),
      },
      {
        label: t`Share link…`,
        hint: t`The conversation, packed into an address`,
        disabled,
        onSelect: () => setDialog("share"),
      },
      {
        label: t`Export as code`,
        hint: t`A script with this model, prompt and tools`,
        onSelect: () => setDialog("code"),
      },
      {
        label: t`Backup`,
        hint: t`All conversations, presets and suites`,
        separated: true,
        onSelect: () => saveFile({ format: "backup" }),
      },
    ];
  }

  return (
    <>
      <Menu
        label={t`Export`}
        title={t`Export`}
        icon={Download}
        variant="ghost"
        class="header-action"
        items={items()}
      />
      {dialog() === "openai" && <OpenAiDialog onClose={close} />}
      {dialog() === "code" && <CodeDialog onClose={close} />}
      {dialog() === "share" && <ShareDialog onClose={close} />}
    </>
  );
}
