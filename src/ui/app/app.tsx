import { createEffect, lazy, Match, onSettled, Show, Switch } from "solid-js";
import type { Pending } from "../../worker/pending.ts";
import { Chat } from "../chat/chat.tsx";
import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Toasts } from "../kit/toasts.tsx";
import { pendingRecords } from "../state/activity.ts";
import { conversation } from "../state/conversation.ts";
import { coveredByDrawer, mainView, pageDialog, sidebar, sidePanel } from "../state/layout.ts";
import Intake from "../transfer/intake.tsx";
import { KeysPrompt } from "../transfer/keys-prompt.tsx";
import "./app.css";
import { Banners } from "./banners.tsx";
import { listenForShortcuts } from "./shortcuts.ts";
import { SidePanel } from "./side-panel.tsx";
import { Sidebar } from "./sidebar.tsx";
import { ViewFrame } from "./view-frame.tsx";
import { views } from "./views.ts";

const ModelDialog = lazy(() => import("./model-dialog.tsx"));
const PreferencesDialog = lazy(() => import("./preferences-dialog.tsx"));
const UnplacedPending = lazy(() => import("./unplaced-pending.tsx"));

/** The form that calls a tool by hand draws its own. */
function isUnplaced({ conversationId, toolCallId }: Pending): boolean {
  return conversationId === undefined && !toolCallId?.startsWith("hand-");
}

export function App() {
  const view = () => views.find(({ id }) => id === mainView());

  createEffect(
    () =>
      [pendingRecords().length > 0 && t`Waiting for you`, conversation().title, "Wireloupe"]
        .filter(Boolean)
        .join(" · "),
    (title) => void (document.title = title),
  );
  onSettled(listenForShortcuts);

  return (
    <div class="app">
      <Sidebar />
      <main class="main" inert={coveredByDrawer()}>
        <h1 class="sr-only">Wireloupe</h1>
        <Banners />
        <Show when={view()} keyed fallback={<Chat />}>
          {(shown) => <ViewFrame view={shown} />}
        </Show>
      </main>
      <Show when={sidePanel.isOpen() && !view()}>
        <SidePanel />
      </Show>
      <Show when={coveredByDrawer()}>
        <div
          class="scrim"
          onClick={() => {
            sidebar.retract();
            sidePanel.retract();
          }}
        />
      </Show>
      <div class="overlays">
        <Switch>
          <Match when={pageDialog()?.name === "model"}>
            <Boundary inline>
              <ModelDialog />
            </Boundary>
          </Match>
          <Match when={pageDialog()?.name === "preferences"}>
            <Boundary inline>
              <PreferencesDialog />
            </Boundary>
          </Match>
        </Switch>
        <Show when={pendingRecords().find(isUnplaced)?.id} keyed>
          {(id) => (
            <Boundary inline>
              <UnplacedPending id={id} />
            </Boundary>
          )}
        </Show>
        <Boundary inline>
          <Intake />
          <KeysPrompt />
        </Boundary>
      </div>
      <Toasts />
    </div>
  );
}
