import { worker } from "../../worker/client.ts";
import { reportFailure } from "../kit/toast.ts";
import { conversation, conversationId, isRunning, messages, settings } from "./conversation.ts";
import { type Ending, endingOf } from "./ending.ts";
import { openModelDialog } from "./layout.ts";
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

export function resumeRun(): void {
  if (!requireModel()) return;
  worker.runs.resume(conversationId()).catch(reportFailure);
  offerComposer();
}

export function regenerate(messageId: string): void {
  if (!requireModel()) return;
  worker.runs.regenerate(conversationId(), messageId).catch(reportFailure);
  offerComposer();
}
