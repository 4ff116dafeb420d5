import { createEffect, createMemo, createSignal } from "solid-js";
import { textOf } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { pendingRecords } from "../state/activity.ts";
import { conversationId, isRunning, messages } from "../state/conversation.ts";
import { ending } from "../state/runs.ts";

/** The rest is in the log, to be read at the listener's own pace. */
const MAX_LENGTH = 2000;

/** Tells a screen reader of a finished reply and of a wait for the user. A failure is an alert of its own. */
export default function Announcer() {
  const [said, setSaid] = createSignal("");
  const waiting = createMemo(() =>
    pendingRecords().some((record) => record.conversationId === conversationId()),
  );

  createEffect(
    () => ({
      id: conversationId(),
      running: isRunning(),
      wait: waiting() && t`Waiting for you`,
      outcome: outcome(),
    }),
    (now, before) => {
      if (now.wait) setSaid(now.wait);
      else if (now.running || now.id !== before?.id) setSaid("");
      else if (before.running) setSaid(now.outcome);
    },
  );

  return (
    <p class="sr-only" aria-live="polite" aria-atomic="true">
      {said()}
    </p>
  );
}

function outcome(): string {
  const last = messages().at(-1);
  const status = ending()?.status;
  if (status === "aborted") return t`The run was stopped.`;
  if (!last || status !== "completed") return "";
  return textOf(last).slice(0, MAX_LENGTH) || t`The run is complete.`;
}
