import { createSignal, flush } from "solid-js";
import type { Part } from "../../agent/message.ts";
import { answer, worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { reportFailure, toast } from "../kit/toast.ts";
import { pendingRecords } from "../state/activity.ts";
import { conversationId, isRunning, newArrival } from "../state/conversation.ts";
import { changeDraft, draft, joinDrafts } from "../state/message-draft.ts";
import { askForPersistenceOnce } from "../state/persistence.ts";
import { requireModel } from "../state/runs.ts";
import { setup } from "../state/setup-link.ts";

/** The conversations whose message has left the box, and whose run has not begun yet. */
const [starting, setStarting] = createSignal<string[]>([]);

/** The conversation whose draft is queued. The draft stays in the box until the run or setup has ended. */
const [queuedIn, setQueuedIn] = createSignal<string>();

export const isQueued = (): boolean => queuedIn() === conversationId();

export function unqueue(): void {
  setQueuedIn(undefined);
}

export function isBusy(): boolean {
  return isRunning() || starting().includes(conversationId()) || setup()?.step === "applying";
}

export function hasContent(): boolean {
  return draft().text.trim() !== "" || draft().attachments.length > 0;
}

export function openQuestion() {
  return pendingRecords().find(
    (record) => record.kind === "question" && record.conversationId === conversationId(),
  );
}

export function sendDraft(): void {
  unqueue();
  if (!hasContent()) return;
  const arrival = newArrival();
  if (arrival) {
    return void arrival.then(() => {
      flush();
      sendDraft();
    });
  }
  const id = conversationId();
  const sent = draft();
  const text = sent.text.trim();

  const question = openQuestion();
  if (question && text) {
    changeDraft((kept) => ({ ...kept, text: "" }));
    return void answer({ id: question.id, kind: "question" }, text).catch(reportFailure);
  }
  if (setup()?.step === "asking") return toast(t`Nothing was sent. First accept or ignore the setup link.`);
  if (isBusy()) return void setQueuedIn(id);
  if (!requireModel()) return;

  // Leading spaces stay: they may be the indentation of pasted code.
  const content: Part[] = [
    ...sent.attachments,
    ...(text ? [{ type: "text" as const, text: sent.text.trimEnd() }] : []),
  ];
  changeDraft(() => ({ text: "", attachments: [] }));
  setStarting((ids) => [...ids, id]);
  askForPersistenceOnce();
  worker.runs
    .send(id, content)
    .catch((thrown: unknown) => {
      changeDraft((since) => joinDrafts(sent, since), id);
      reportFailure(thrown);
    })
    .finally(() => setStarting((ids) => ids.filter((other) => other !== id)));
}

export function stopRun(): void {
  unqueue();
  worker.runs.stop(conversationId()).catch(reportFailure);
}
