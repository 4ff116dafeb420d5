import { Dynamic } from "@solidjs/web";
import { ArrowLeft } from "lucide";
import { createEffect, onSettled, Show } from "solid-js";
import type { Pending } from "../../worker/pending.ts";
import { Chat } from "../chat/chat.tsx";
import { t } from "../i18n/index.ts";
import { Boundary, onDemand } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Toasts } from "../kit/toasts.tsx";
import { pendingRecords } from "../state/activity.ts";
import { conversation } from "../state/conversation.ts";
import {
  coveredByDrawer,
  mainView,
  pageDialog,
  retractDrawers,
  setMainView,
  shownResend,
  setPageDialog,
  showsPanel,
} from "../state/layout.ts";
import Intake from "../transfer/intake.tsx";
import { keysQuestion } from "../transfer/save-file.ts";
import { isWatching } from "../watch/state.ts";
import { Banners } from "./banners.tsx";
import { listenForShortcuts } from "./shortcuts.ts";
import { SidePanel } from "./side-panel.tsx";
import { Sidebar } from "./sidebar.tsx";
import { SidebarButton } from "./sidebar-button.tsx";
import { type MainView, views } from "./views.ts";
import "./app.css";

const ModelDialog = onDemand(() => import("./model-dialog.tsx"));
const BinDialog = onDemand(() => import("../conversations/bin-dialog.tsx"));
const BestFormatDialog = onDemand(() => import("../evals/best-format-dialog.tsx"));
const PreferencesDialog = onDemand(() => import("./preferences-dialog.tsx"));
const ResendDialog = onDemand(() => import("../inspector/resend/resend-dialog.tsx"));
const ServerDialog = onDemand(() => import("../mcp/server-dialog.tsx"));
const WatchBar = onDemand(() => import("../watch/watch-bar.tsx"));
const BranchMap = onDemand(() => import("../chat/branch-map.tsx"));
const KeysDialog = onDemand(() => import("../transfer/keys-dialog.tsx"));
const UnplacedPending = onDemand(() => import("./unplaced-pending.tsx"));

/** Whether nothing else shows this request. The form that calls a tool by hand shows its own. */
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
    <div class="frame">
      <div class="app">
        <Sidebar />
        <main class="main" inert={coveredByDrawer()}>
          <h1 class="sr-only">Wireloupe</h1>
          <Banners />
          <Show when={view()} keyed fallback={<Chat />}>
            {(shown) => <ViewFrame view={shown} />}
          </Show>
          {view() && !coveredByDrawer() && <Toasts />}
          {isWatching() && <WatchBar />}
        </main>
        <Show when={showsPanel()}>
          <SidePanel />
        </Show>
        <Show when={coveredByDrawer()}>
          <div class="scrim" onClick={retractDrawers} />
        </Show>
        <div class="overlays">
          {pageDialog()?.name === "model" && <ModelDialog />}
          {pageDialog()?.name === "preferences" && <PreferencesDialog />}
          {pageDialog()?.name === "mcp-server" && <ServerDialog onClose={() => setPageDialog(undefined)} />}
          {pageDialog()?.name === "bin" && <BinDialog onClose={() => setPageDialog(undefined)} />}
          {pageDialog()?.name === "branches" && <BranchMap />}
          {pageDialog()?.name === "best-format" && <BestFormatDialog />}
          <Show when={shownResend()} keyed>
            {(resend) => <ResendDialog resend={resend} />}
          </Show>
          <Show when={pendingRecords().find(isUnplaced)?.id} keyed>
            {(id) => <UnplacedPending id={id} />}
          </Show>
          <Intake />
          <Show when={keysQuestion()} keyed>
            {(question) => <KeysDialog question={question} />}
          </Show>
        </div>
      </div>
      {coveredByDrawer() && <Toasts />}
    </div>
  );
}

function ViewFrame(props: { view: MainView }) {
  return (
    <>
      <header class="bar row">
        <SidebarButton />
        <h2 class="view-title grow truncate">{props.view.label()}</h2>
        <Button
          variant="ghost"
          icon={ArrowLeft}
          onClick={() => setMainView("chat")}
        >{t`Back to the chat`}</Button>
      </header>
      <div class="view-body">
        <Boundary>
          <Dynamic component={props.view.component} />
        </Boundary>
      </div>
    </>
  );
}
