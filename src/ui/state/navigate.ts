import { flush } from "solid-js";
import { reportFailure } from "../kit/toast.ts";
import { conversationId, openConversation, startConversation } from "./conversation.ts";
import { retractDrawers, setMainView, sidebar } from "./layout.ts";
import { holdDraft } from "./message-draft.ts";
import { reveal } from "./revealed.ts";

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
  // A field is applied when it is left, which has to happen while its own conversation is open.
  if (document.activeElement?.matches(".side-panel :is(input, textarea)"))
    (document.activeElement as HTMLElement).blur();
  setMainView("chat");
  sidebar.retract();
  if (id !== undefined) return void openConversation(id).catch(reportFailure);
  startConversation(holdDraft());
  offerComposer();
}

/** Brings the chat to a message, by default of the open conversation, and marks the words in it. */
export function showMessage(messageId: string, { id = conversationId(), words = [] as string[] } = {}): void {
  const show = async () => {
    if (id !== conversationId()) await openConversation(id);
    await reveal(messageId, words).finally(() => {
      setMainView("chat");
      retractDrawers();
    });
  };
  show().catch(reportFailure);
}
