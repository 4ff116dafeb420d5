import type { Settings } from "../../agent/settings.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { reportFailure, toast } from "../kit/toast.ts";
import { changeSettings, conversationId, settings } from "../state/conversation.ts";

/** For a change that replaces what the user wrote. Undo reaches this conversation even if another is open by then. */
export function changeWithUndo(change: Partial<Settings>, message: string): void {
  const id = conversationId();
  const before = Object.fromEntries(
    Object.keys(change).map((key) => [key, settings()[key as keyof Settings]]),
  );
  void changeSettings(change);
  toast(message, {
    label: t`Undo`,
    run: () => void worker.conversations.changeSettings(id, before).catch(reportFailure),
  });
}
