import { type Component, createSignal, lazy, Show } from "solid-js";
import { ScanSearch, X } from "lucide";
import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { Empty } from "../kit/empty.tsx";
import { readPreference, writePreference } from "../kit/preference.ts";
import { Tabs } from "../kit/tabs.tsx";
import { messages } from "../state/conversation.ts";
import { chosenTab, openPanel, type PanelTab, sidePanel } from "../state/layout.ts";
import { createDrawerFocus } from "./drawer-focus.ts";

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

/** In percent of the window's width. */
const [MIN, USUAL, MAX] = [22, 32, 60];
const STEPS: Record<string, number> = { ArrowLeft: 2, ArrowRight: -2 };

const clamp = (percent: number) => Math.min(MAX, Math.max(MIN, Math.round(percent * 10) / 10));

const [panelWidth, setPanelWidth] = createSignal(clamp(Number(readPreference("panel-width")) || USUAL));

function resize(percent: number): void {
  setPanelWidth(clamp(percent));
  writePreference("panel-width", String(clamp(percent)));
}

function PanelResizer() {
  return (
    <div
      class="panel-resizer"
      role="separator"
      tabindex="0"
      aria-label={t`Width of the side panel`}
      aria-orientation="vertical"
      aria-valuemin={MIN}
      aria-valuemax={MAX}
      aria-valuenow={panelWidth()}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId))
          resize(100 - (100 * event.clientX) / innerWidth);
      }}
      onDblClick={() => resize(USUAL)}
      onKeyDown={(event) => resize(panelWidth() + (STEPS[event.key] ?? 0))}
    />
  );
}
