import { answer } from "../../worker/client.ts";
import type { Pending, PendingKind, PendingKinds } from "../../worker/pending.ts";
import { type DraftName, eraseDrafts } from "../kit/draft.ts";
import { reportFailure } from "../kit/toast.ts";

/** What differs when approval is asked again for the same call. */
const CIRCUMSTANCES = new Set(["reviewId", "isAskedAgain", "canAlwaysAllow", "change", "script"]);

/** Named by what is asked, so that the draft is there when the same is asked again after a reload or a Stop. */
export function pendingDraftName(
  {
    conversationId = "no conversation",
    kind,
    request,
  }: Pick<Pending, "conversationId" | "kind"> & { request: unknown },
  ...field: string[]
): DraftName {
  const asked = JSON.stringify(request, function (this: unknown, key, value: unknown) {
    return this === request && CIRCUMSTANCES.has(key) ? undefined : value;
  });
  return [conversationId, kind, asked, ...field];
}

/** Gives the answer, and discards what was typed towards it. */
export function answerPending<Kind extends PendingKind>(
  pending: Pending<Kind> & { kind: Kind },
  value: PendingKinds[Kind]["answer"],
): void {
  const name = pendingDraftName(pending);
  answer<Kind>(pending, value).then(() => eraseDrafts(...name), reportFailure);
}
