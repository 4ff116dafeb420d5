import { createEffect, createRoot, createSignal, flush } from "solid-js";
import type { Part } from "../../agent/message.ts";
import { answer, worker, attachedFiles, paragraphs } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { reportFailure, toast } from "../kit/toast.ts";
import { pendingRecords } from "../state/activity.ts";
import { conversationId, isRunning, newArrival } from "../state/conversation.ts";
import { changeDraft, draft, draftIn, EMPTY, joinDrafts, type MessageDraft } from "../state/message-draft.ts";
import { askForPersistenceOnce } from "../state/persistence.ts";
import { requireModel } from "../state/runs.ts";
import { setup } from "../state/setup-link.ts";

/** The conversations whose message has left the box, and whose run has not begun yet. */
const [starting, setStarting] = createSignal<string[]>([]);

/** The conversations whose draft is queued. It stays in the box until the run or setup has ended. */
const [queued, setQueued] = createSignal<string[]>([]);

export const isQueued = (): boolean => queued().includes(conversationId());

export function unqueue(id = conversationId()): void {
  setQueued((ids) => ids.filter((other) => other !== id));
}

const isPreparing = (id: string) => starting().includes(id) || setup()?.step === "applying";

// Apart from any component, so that a queued message goes wherever the user is looking.
createRoot(() =>
  createEffect(
    () => queued().filter((id) => !isPreparing(id)),
    (ids) => {
      for (const id of ids) sendWhenIdle(id).catch(reportFailure);
    },
  ),
);

async function sendWhenIdle(id: string): Promise<void> {
  const exists = await worker.conversations.whenIdle(id).catch(() => false);
  flush();
  if (!queued().includes(id) || isPreparing(id)) return;
  unqueue(id);
  if (exists && (id !== conversationId() || requireModel())) send(id);
}

export const hasContent = ({ text, attachments }: MessageDraft = draft()): boolean =>
  text.trim() !== "" || attachments.length > 0;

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
  const question = openQuestion();
  if (question && draft().attachments.every(({ type }) => type === "file")) {
    return handOver(id, ({ text, attachments: content }) =>
      answer({ id: question.id, kind: "question" }, paragraphs(...attachedFiles({ content }), text.trim())),
    );
  }
  // An answer is a tool's result, and not every API takes an image there. So the run ends, and it goes as a message.
  if (question) worker.runs.stop(id).catch(reportFailure);
  if (setup()?.step === "asking") return toast(t`Nothing was sent. First accept or ignore the setup link.`);
  if (isRunning() || isPreparing(id)) {
    // Text that so far is only in the header could not be read once another conversation is open.
    changeDraft((kept) => kept, id);
    setQueued((ids) => [...ids, id]);
  } else if (requireModel()) send(id);
}

function send(id: string): void {
  handOver(id, ({ text, attachments }) => {
    // Leading spaces stay: they may be the indentation of pasted code.
    const texts: Part[] = text.trim() ? [{ type: "text", text: text.trimEnd() }] : [];
    setStarting((ids) => [...ids, id]);
    askForPersistenceOnce();
    return worker.runs
      .send(id, [...attachments, ...texts])
      .finally(() => setStarting((ids) => ids.filter((other) => other !== id)));
  });
}

/** Empties the box, and fills it again if the draft is not taken. */
function handOver(id: string, deliver: (sent: MessageDraft) => Promise<void>): void {
  const sent = draftIn(id);
  if (!hasContent(sent)) return;
  changeDraft(() => EMPTY, id);
  deliver(sent).catch((thrown: unknown) => {
    changeDraft((since) => joinDrafts(sent, since), id);
    reportFailure(thrown);
  });
}

export function stopRun(): void {
  unqueue();
  worker.runs.stop(conversationId()).catch(reportFailure);
}
