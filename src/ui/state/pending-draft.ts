import { answer } from "../../worker/client.ts";
import type { Pending, PendingKind, PendingKinds } from "../../worker/pending.ts";
import { type DraftName, eraseDrafts } from "../kit/draft.ts";
import { reportFailure } from "../kit/toast.ts";

/** Named by what is asked, so that the draft is there when the same is asked again after a reload or a Stop. */
export function pendingDraftName(
  {
    conversationId = "no conversation",
    kind,
    request,
  }: Pick<Pending, "conversationId" | "kind"> & { request: unknown },
  ...field: string[]
): DraftName {
  return [conversationId, kind, JSON.stringify(request), ...field];
}

/** Gives the answer, and discards what was typed towards it. */
export function answerPending<Kind extends PendingKind>(
  pending: Pending<Kind> & { kind: Kind },
  value: PendingKinds[Kind]["answer"],
): void {
  const name = pendingDraftName(pending);
  answer<Kind>(pending, value).then(() => eraseDrafts(...name), reportFailure);
}
