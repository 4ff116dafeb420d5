import { reportFailure } from "../kit/toast.ts";
import { openConversation } from "./conversation.ts";
import { setMainView, sidebar } from "./layout.ts";

export const COMPOSER_ID = "composer-text";

/** After the next frame, when a drawer that covered the box has let go of the page. */
export function focusComposer(): void {
  requestAnimationFrame(() => document.getElementById(COMPOSER_ID)?.focus());
}

/** Brings a conversation, or a new one, to the middle of the page. */
export function showConversation(id?: string): void {
  setMainView("chat");
  sidebar.retract();
  openConversation(id).catch(reportFailure);
  if (id === undefined) focusComposer();
}
