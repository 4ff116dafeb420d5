import { Bookmark, PanelRight, Rows3 } from "lucide";
import { Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import { SidebarButton } from "../app/sidebar-button.tsx";
import { t } from "../i18n/index.ts";
import { IconButton } from "../kit/button.tsx";
import { formatDateTime } from "../kit/format.ts";
import { Menu } from "../kit/menu.tsx";
import { toast } from "../kit/toast.ts";
import { withUndo } from "../settings/replace-settings.ts";
import { conversation, conversationId, isRunning } from "../state/conversation.ts";
import { setMainView, sidePanel, togglePanel, isPhone } from "../state/layout.ts";
import ExportMenu from "../transfer/export-menu.tsx";
import { BranchMapButton } from "./branch-map-button.tsx";
import { ContextMeter } from "./context-meter.tsx";
import { ChatModelButton } from "./model-button.tsx";
import { ProtocolSwitch } from "./protocol-switch.tsx";

export function ChatHeader() {
  const points = () =>
    conversation().checkpoints.map(({ id, name, createdAt }) => ({
      label: name,
      hint: formatDateTime(createdAt),
      disabled: isRunning(),
      onSelect: () =>
        withUndo(async () => {
          await worker.conversations.restoreCheckpoint(conversationId(), id);
          toast(t`Back at “${name}”, with its settings and files. What came later is kept as a branch.`);
        }),
    }));

  return (
    <header class="chat-header bar row">
      <div class="chat-model row">
        <SidebarButton />
        <Show when={!isPhone()}>
          <ChatModelButton />
        </Show>
      </div>
      <div class="chat-gauges row">
        <ProtocolSwitch />
        <ContextMeter />
      </div>
      <div class="chat-actions row">
        <Show when={conversation().checkpoints.length > 0}>
          <Menu iconOnly icon={Bookmark} label={t`Return to a named point`} items={points()} />
        </Show>
        <BranchMapButton />
        <IconButton
          class="chat-overview"
          icon={Rows3}
          label={t`All turns at a glance`}
          onClick={() => setMainView("overview")}
        />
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
