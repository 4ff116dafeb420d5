import { Bookmark, ChevronDown, PanelRight } from "lucide";
import { Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { SidebarButton } from "../app/sidebar-button.tsx";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "../kit/button.tsx";
import { formatDateTime } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { Menu } from "../kit/menu.tsx";
import { Segmented } from "../kit/segmented.tsx";
import { toast } from "../kit/toast.ts";
import { changeSettings, conversation, conversationId, isRunning, settings } from "../state/conversation.ts";
import { openModelDialog, sidePanel } from "../state/layout.ts";
import ExportMenu from "../transfer/export-menu.tsx";
import { ContextMeter } from "./context-meter.tsx";
import { modelName, modelPlace, protocolName } from "./names.ts";

export function ChatHeader() {
  const points = () =>
    conversation().checkpoints.map(({ id, name, createdAt }) => ({
      label: name,
      hint: formatDateTime(createdAt),
      disabled: isRunning(),
      onSelect: () =>
        worker.conversations
          .restoreCheckpoint(conversationId(), id)
          .then(() =>
            toast(t`Back at “${name}”, with its settings and files. What came later is kept as a branch.`),
          ),
    }));

  return (
    <header class="chat-header bar row">
      <div class="chat-model row">
        <SidebarButton />
        <Button
          variant="ghost"
          title={t`Choose a model`}
          aria-haspopup="dialog"
          onClick={() => openModelDialog()}
        >
          <Show when={settings().model} fallback={<span class="truncate">{t`No model yet`}</span>}>
            {(model) => (
              <span class="truncate">
                {modelName(model())} <span class="muted small">{modelPlace(model())}</span>
              </span>
            )}
          </Show>
          <Icon icon={ChevronDown} size={13} />
        </Button>
      </div>
      <div class="chat-gauges row">
        <Segmented
          label={t`Protocol`}
          options={[
            {
              value: "xml",
              label: protocolName("xml"),
              title: t`Tools are described in the prompt and called with tags`,
            },
            {
              value: "native",
              label: protocolName("native"),
              title: t`Tools go in the request's own tools field`,
            },
          ]}
          value={settings().protocol}
          onChange={(protocol) => void changeSettings({ protocol })}
        />
        <ContextMeter />
      </div>
      <div class="chat-actions row">
        <Show when={conversation().checkpoints.length > 0}>
          <Menu iconOnly icon={Bookmark} label={t`Return to a named point`} items={points()} />
        </Show>
        <ExportMenu />
        <IconButton
          icon={PanelRight}
          label={t`Side panel`}
          aria-expanded={sidePanel.isOpen() ? "true" : "false"}
          onClick={() => sidePanel.setOpen(!sidePanel.isOpen())}
        />
      </div>
    </header>
  );
}
