import { createEffect, createRoot, createSignal, untrack } from "solid-js";
import type { ModelChoice } from "../../agent/settings.ts";
import type { Resend } from "../../worker/inspector/resend/views.ts";
import { readPreference, writePreference } from "../kit/preference.ts";
import { branchEdition, conversationId, liveTurn, messages } from "./conversation.ts";

export type PanelTab = "inspector" | "tools" | "files" | "settings";

/** A column beside the chat. In a narrow window it is a drawer, which starts closed. */
function createColumn(name: string, drawerQuery: string) {
  const media = matchMedia(drawerQuery);
  const openAtRest = () => !media.matches && readPreference(name) !== "closed";
  const [isDrawer, setDrawer] = createSignal(media.matches);
  const [isOpen, setOpen] = createSignal(openAtRest());
  media.addEventListener("change", () => {
    setDrawer(media.matches);
    setOpen(openAtRest());
  });
  return {
    isDrawer,
    isOpen,
    setOpen(open: boolean): void {
      if (!media.matches) writePreference(name, open ? undefined : "closed");
      setOpen(open);
    },
    /** Gets a drawer out of the way; a column stays. */
    retract(): void {
      if (media.matches) setOpen(false);
    },
  };
}

export type Column = ReturnType<typeof createColumn>;

export const sidebar = createColumn("sidebar", "(max-width: 1099px)");
export const sidePanel = createColumn("side-panel", "(max-width: 859px)");

const phone = matchMedia("(width < 35rem)");
const [isPhone, setPhone] = createSignal(phone.matches);
phone.addEventListener("change", () => setPhone(phone.matches));
export { isPhone };

export function coveredByDrawer(): boolean {
  return [sidebar, sidePanel].some((column) => column.isDrawer() && column.isOpen());
}

export function retractDrawers(): void {
  sidebar.retract();
  sidePanel.retract();
}

/** Undefined until the user picks a tab, so that a first visit loads no panel. */
const [chosenTab, setChosenTab] = createSignal<PanelTab>();
export { chosenTab };

export function openPanel(tab: PanelTab): void {
  setChosenTab(tab);
  sidePanel.setOpen(true);
  setPanelWanted(true);
}

/** Whether the side panel is on the page. The overview has the full width until the panel is asked for. */
export function showsPanel(): boolean {
  return sidePanel.isOpen() && (mainView() === "chat" || (mainView() === "overview" && panelWanted()));
}

export function togglePanel(): void {
  if (mainView() !== "overview") sidePanel.setOpen(!sidePanel.isOpen());
  else if (!showsPanel()) openPanel("inspector");
  else {
    setPanelWanted(false);
    sidePanel.retract();
  }
}

const [selection, setSelection] = createSignal<{
  conversationId: string;
  messageId: string;
  edition: number;
}>();

/** The assistant message that the user chose to inspect. Undefined means: follow the latest. */
export function selectedTurnId(): string | undefined {
  const chosen = selection();
  if (chosen?.conversationId !== conversationId()) return undefined;
  const onBranch =
    chosen.edition === branchEdition() ||
    liveTurn()?.messageId === chosen.messageId ||
    messages().some(({ id }) => id === chosen.messageId);
  return onBranch ? chosen.messageId : undefined;
}

/** Any turn of the open branch, whether or not the chat has loaded it. */
export function selectTurn(messageId: string | undefined): void {
  setSelection(
    messageId === undefined
      ? undefined
      : { conversationId: conversationId(), messageId, edition: branchEdition() },
  );
}

// A choice that outlives a change of branch is renewed, since a long run later takes its turn out of `messages`.
createRoot(() =>
  createEffect(
    () => {
      const chosen = selection();
      return chosen && chosen.edition !== branchEdition() ? selectedTurnId() : undefined;
    },
    (messageId) => {
      if (messageId !== undefined) untrack(() => selectTurn(messageId));
    },
  ),
);

export function inspectTurn(messageId: string): void {
  selectTurn(messageId);
  openPanel("inspector");
}

type PageDialog =
  | { name: "model"; /** The kind of model to offer first. */ kind?: ModelChoice["kind"] }
  | { name: "resend"; resend: Resend }
  | { name: "preferences" | "bin" }
  | { name: "mcp-server" }
  | { name: "branches" }
  | { name: "best-format" };

export const [pageDialog, setPageDialog] = createSignal<PageDialog>();

export function shownResend(): Resend | undefined {
  const dialog = pageDialog();
  return dialog?.name === "resend" ? dialog.resend : undefined;
}

export function openModelDialog(kind?: ModelChoice["kind"]): void {
  setPageDialog({ name: "model", kind });
}

/** Which of `app/views.ts` fills the middle. */
const [mainView, showView] = createSignal("chat");
const [panelWanted, setPanelWanted] = createSignal(false);
export { mainView };

export function setMainView(id: string): void {
  showView(id);
  setPanelWanted(false);
}
