import { Bookmark, ChevronDown, PanelRight, Rows3 } from "lucide";
import { Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { SidebarButton } from "../app/sidebar-button.tsx";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "../kit/button.tsx";
import { formatDateTime } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { Menu } from "../kit/menu.tsx";
import { toast } from "../kit/toast.ts";
import { conversation, conversationId, isRunning, settings } from "../state/conversation.ts";
import { openModelDialog, setMainView, sidePanel, togglePanel } from "../state/layout.ts";
import ExportMenu from "../transfer/export-menu.tsx";
import { ContextMeter } from "./context-meter.tsx";
import { modelName, modelPlace } from "./names.ts";
import { ProtocolSwitch } from "./protocol-switch.tsx";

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
        <ProtocolSwitch />
        <ContextMeter />
      </div>
      <div class="chat-actions row">
        <Show when={conversation().checkpoints.length > 0}>
          <Menu iconOnly icon={Bookmark} label={t`Return to a named point`} items={points()} />
        </Show>
        <IconButton icon={Rows3} label={t`All turns at a glance`} onClick={() => setMainView("overview")} />
        <ExportMenu />
        <IconButton
          icon={PanelRight}
          label={t`Side panel`}
          aria-expanded={sidePanel.isOpen() ? "true" : "false"}
          onClick={togglePanel}
        />
      </div>
    </header>
  );
}
