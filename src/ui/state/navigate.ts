import { flush } from "solid-js";
import { reportFailure } from "../kit/toast.ts";
import { openConversation, startConversation } from "./conversation.ts";
import { holdDraft } from "./draft.ts";
import { setMainView, sidebar } from "./layout.ts";

export const COMPOSER_ID = "composer-text";

export function focusComposer(): void {
  // A dialog or a drawer that has just been closed holds the page inert until it is gone.
  flush();
  document.getElementById(COMPOSER_ID)?.focus();
}

/** For when the control that had the focus goes away. Not on a touch screen, where it would bring up the keyboard. */
export function offerComposer(): void {
  if (!matchMedia("(pointer: coarse)").matches) focusComposer();
}

/** Brings a conversation, or a new one, to the middle of the page. */
export function showConversation(id?: string): void {
  setMainView("chat");
  sidebar.retract();
  if (id !== undefined) return void openConversation(id).catch(reportFailure);
  startConversation(holdDraft());
  offerComposer();
}
