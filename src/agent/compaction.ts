import { type Compaction, isFromUser, type Message, type Part } from "./message.ts";
import type { ModelIdentity } from "./model.ts";

type Cut = Pick<Compaction, "keepFromId" | "shortenBeforeId">;

const SHORTENED_RESULT_LENGTH = 200;

/** The share of the limit at which a history is compacted. */
const NEAR = 0.85;

/** A smaller saving is not worth losing the prefix cache for. */
const WORTHWHILE = 0.95;

function latestCut(history: readonly Message[]): Cut | undefined {
  return history.findLast((message) => message.turn?.compaction)?.turn?.compaction;
}

/** The history as the model sees it under the branch's latest compaction. No message is changed. */
export function modelView(history: readonly Message[], cut = latestCut(history)): readonly Message[] {
  if (!cut) return history;
  const shortenBefore = history.findIndex((message) => message.id === cut.shortenBeforeId);
  const view = history.map((message, index) =>
    index < shortenBefore && message.role === "tool"
      ? { ...message, content: message.content.map(shortened) }
      : message,
  );
  const keepFrom = view.findIndex((message) => message.id === cut.keepFromId);
  const first = view[keepFrom];
  if (!first) return view;

  // The first task stays, and so does the one that the kept turns are working on.
  const requests = view.slice(0, keepFrom).filter(isFromUser);
  const tasks = [...new Set([requests[0], isFromUser(first) ? undefined : requests.at(-1)])].filter(
    (task) => task !== undefined,
  );
  const text = `${keepFrom - tasks.length} earlier messages were left out here to fit the context window.`;
  const gap: Message = {
    id: `gap-${first.id}`,
    role: "user",
    content: [{ type: "note", kind: "context", text }],
    createdAt: first.createdAt,
  };
  return [...tasks, gap, ...view.slice(keepFrom)];
}

function shortened(part: Part): Part {
  if (part.type !== "tool-result") return part;
  // As a blob, an image is only mentioned.
  const attachments = part.attachments?.map((it) =>
    it.type === "image" ? { ...it, type: "blob" as const } : it,
  );
  return { ...part, attachments, cappedAt: Math.min(part.cappedAt ?? Infinity, SHORTENED_RESULT_LENGTH) };
}

/** Our estimate of a request, moved by how far off it was for this model's previous one. */
export function predictTokens(history: readonly Message[], model: ModelIdentity, estimate: number): number {
  const turn = history.findLast((message) => message.turn?.usage && message.turn.estimate)?.turn;
  if (!turn?.usage || !turn.estimate || turn.model.id !== model.id || turn.model.source !== model.source)
    return estimate;
  // A server that truncates the prompt reports too little, which must not put compaction off.
  return Math.max(estimate + turn.usage.inputTokens - turn.estimate.inputTokens, Math.round(estimate * 0.7));
}

export function isNearLimit(tokens: number, limit: number, replyTokens = 0): boolean {
  return tokens > Math.min(limit * NEAR, Math.max(limit - replyTokens, limit * 0.6));
}

/**
 * Gets a request down to the target, or as near as it can: first by shortening old results, then by
 * dropping the oldest turns. The latest turn is never touched. `undefined` when nothing would be won.
 */
export function compact(
  history: readonly Message[],
  { tokens, target }: { tokens: number; target: number },
  measure: (view: readonly Message[]) => number,
): Compaction | undefined {
  const previous = latestCut(history);
  const from = Math.max(
    history.findIndex(isFromUser) + 1,
    history.findIndex((message) => message.id === previous?.keepFromId),
  );
  const starts = history
    .slice(from + 1)
    .filter((message) => message.role === "assistant" || isFromUser(message));
  const shortenBeforeId = (starts.at(-1) ?? history[from])?.id;
  const scale = tokens / Math.max(1, measure(modelView(history)));

  const attempt = (keepFromId: string | undefined): Compaction => {
    const cut = { shortenBeforeId, ...(keepFromId !== undefined && { keepFromId }) };
    return {
      ...cut,
      tokensBefore: tokens,
      tokensAfter: Math.round(measure(modelView(history, cut)) * scale),
    };
  };

  const choices = [previous?.keepFromId, ...starts.map((message) => message.id)];
  let low = 0;
  let high = choices.length - 1;
  if (attempt(choices[0]).tokensAfter <= target) high = 0;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (attempt(choices[middle]).tokensAfter <= target) high = middle;
    else low = middle + 1;
  }
  const best = attempt(choices[low]);
  return best.tokensAfter < tokens * WORTHWHILE ? best : undefined;
}
