import type { Settings } from "../../agent/settings.ts";
import { isCapture, worker } from "../../worker/client.ts";
import type { Resend } from "../../worker/inspector/resend/views.ts";
import { reportFailure } from "../kit/toast.ts";
import { withUndo } from "../settings/replace-settings.ts";
import { conversation, conversationId, isRunning, messages, settings } from "./conversation.ts";
import { type Ending, endingOf } from "./ending.ts";
import { openModelDialog, setPageDialog } from "./layout.ts";
import { offerComposer } from "./navigate.ts";

/** How the open branch ends; `undefined` during a run. */
export function ending(): Ending | undefined {
  return isRunning() ? undefined : endingOf(messages().at(-1), conversation().lastRun);
}

/** Whether there is a model to run with. If not, the user is asked for one. */
export function requireModel(): boolean {
  if (!settings().model) openModelDialog();
  return settings().model !== undefined;
}

/** Another agent's turn is sent again only after the user has seen how the request differs from that agent's. */
export function showsRequestsFirst(): boolean {
  return isCapture(conversation().origin);
}

export function openResend(resend: Partial<Resend>): void {
  setPageDialog({ name: "resend", resend: { conversationId: conversationId(), settings: {}, ...resend } });
}

export function editRequest(messageId: string, exchangeId?: string): void {
  openResend({ messageId, exchangeId, editsExchange: true });
}

export function resumeRun(): void {
  const last = messages().at(-1);
  // To try again means the text that the user wrote, and not one that we would.
  if (last?.turn?.editedRequest && last.turn.failure) return editRequest(last.id);
  if (showsRequestsFirst()) return openResend({});
  if (!requireModel()) return;
  worker.runs.resume(conversationId()).catch(reportFailure);
  offerComposer();
}

export function regenerate(messageId: string): void {
  if (showsRequestsFirst()) return openResend({ messageId });
  if (!requireModel()) return;
  worker.runs.regenerate(conversationId(), messageId).catch(reportFailure);
  offerComposer();
}

/** Runs a turn again after changing these settings. */
export async function rerun(messageId: string, change: Partial<Settings>): Promise<void> {
  if (showsRequestsFirst()) openResend({ messageId, settings: change });
  else await withUndo(() => worker.inspector.rerun({ conversationId: conversationId(), messageId }, change));
}
