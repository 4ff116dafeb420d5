import type { Compaction, Message, ToolResultPart } from "../../agent/message.ts";

/** A message as the chat draws it: an assistant's comes with the results of its calls. */
export interface Row {
  id: string;
  /** Absent while the reply is streaming. It then gets the same id, so its drawing stays. */
  message?: Message;
  answers: Message[];
}

/** Rows of `previous` that have not changed are used again, so that nothing in them is drawn again. */
export function rowsOf(
  messages: readonly Message[],
  liveId: string | undefined,
  previous: readonly Row[] = [],
): Row[] {
  const rows: Row[] = [];
  for (const message of messages) {
    const last = rows.at(-1);
    const callId = resultOf(message)?.toolCallId;
    const answers = last?.message?.content.some(
      (part) => part.type === "tool-call" && part.toolCallId === callId,
    );
    if (last && answers) last.answers.push(message);
    else rows.push({ id: message.id, message, answers: [] });
  }
  // The finished message arrives a moment before the news that its turn has ended.
  if (liveId !== undefined && liveId !== messages.at(-1)?.id) rows.push({ id: liveId, answers: [] });

  const known = new Map(previous.map((row) => [row.id, row]));
  return rows.map((row) => {
    const old = known.get(row.id);
    const same =
      old &&
      old.message === row.message &&
      old.answers.length === row.answers.length &&
      old.answers.at(-1) === row.answers.at(-1);
    return same ? old : row;
  });
}

export function holds(row: Row, messageId: string | undefined): boolean {
  return row.id === messageId || row.answers.some(({ id }) => id === messageId);
}

export function resultOf(message: Message): ToolResultPart | undefined {
  return message.content.find((part) => part.type === "tool-result");
}

/** The compaction that holds at the end of the branch, and the message at which the model's whole view begins. */
export function viewStart(
  messages: readonly Message[],
): { messageId: string; compaction: Compaction } | undefined {
  const message = messages.findLast(({ turn }) => turn?.compaction);
  const compaction = message?.turn?.compaction;
  return (
    message &&
    compaction && { messageId: compaction.keepFromId ?? compaction.shortenBeforeId ?? message.id, compaction }
  );
}
