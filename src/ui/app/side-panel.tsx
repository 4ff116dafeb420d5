import { type Component, lazy, Show } from "solid-js";
import { ScanSearch, X } from "lucide";
import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { Empty } from "../kit/empty.tsx";
import { Tabs } from "../kit/tabs.tsx";
import { messages } from "../state/conversation.ts";
import { chosenTab, openPanel, type PanelTab, sidePanel } from "../state/layout.ts";
import { createDrawerFocus } from "./drawer-focus.ts";
import { PanelResizer, panelWidth } from "./panel-resizer.tsx";

const ToolsPanel = lazy(() => import("../tools/tools-panel.tsx"));
const McpPanel = lazy(() => import("../mcp/mcp-panel.tsx"));
const PANELS: Record<PanelTab, Component> = {
  inspector: lazy(() => import("../inspector/inspector.tsx")),
  tools: () => (
    <div class="panel-sections stack">
      <McpPanel />
      <ToolsPanel />
    </div>
  ),
  files: lazy(() => import("../workspace/workspace-panel.tsx")),
  settings: lazy(() => import("../settings/settings-panel.tsx")),
};

export function SidePanel() {
  let element!: HTMLElement;
  createDrawerFocus(sidePanel, () => element);
  const tab = () => chosenTab() ?? "inspector";
  return (
    <aside
      ref={element}
      class={["side-panel", { drawer: sidePanel.isDrawer() }]}
      style={{ "--panel-width": `${panelWidth()}%` }}
      aria-label={t`Side panel`}
      tabindex="-1"
    >
      <Show when={!sidePanel.isDrawer()}>
        <PanelResizer />
      </Show>
      <Tabs
        label={t`Side panel`}
        tabs={[
          { value: "inspector", label: t`Inspector` },
          { value: "tools", label: t`Tools` },
          { value: "files", label: t`Files` },
          { value: "settings", label: t`Settings` },
        ]}
        value={tab()}
        onChange={openPanel}
        actions={sidePanel.isDrawer() && <IconButton icon={X} label={t`Close`} onClick={sidePanel.retract} />}
      >
        <Show
          when={(chosenTab() !== undefined || messages().length > 0) && PANELS[tab()]}
          keyed
          fallback={
            <Empty
              icon={ScanSearch}
              title={t`Nothing has been sent yet`}
              text={t`Each turn will show here: the exact request, the raw response and what they cost.`}
            >
              <Button onClick={() => openPanel("inspector")}>{t`Preview the first request`}</Button>
            </Empty>
          }
        >
          {(Panel) => (
            <Boundary>
              <Panel />
            </Boundary>
          )}
        </Show>
      </Tabs>
    </aside>
  );
}
