import { createMemo } from "solid-js";
import type { FindingsView, Place } from "../../worker/inspector/views.ts";
import { createQuery, type Query } from "../kit/query.ts";
import { messages } from "../state/conversation.ts";
import { createTopic } from "../state/topic.ts";

const templateRevision = createTopic("template-revision", 0);

/** A turn's findings. They can change only when it ends, when it gets a result, or with its templated prompt. */
export function createFindings(
  place: () => Place,
  ask: (place: Place) => Promise<FindingsView>,
): Query<FindingsView> {
  const lastOfTurn = createMemo(() => {
    const branch = messages();
    let at = branch.findIndex(({ id }) => id === place().messageId);
    while (at >= 0 && branch[at + 1]?.role === "tool") at++;
    return branch[at]?.id;
  });
  return createQuery(
    () => ({ place: place(), after: [lastOfTurn(), templateRevision()] }),
    (question) => ask(question.place),
    { quiet: true },
  );
}
