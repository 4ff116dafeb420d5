import { Dynamic } from "@solidjs/web";
import { type Component, lazy } from "solid-js";
import type { Pending, PendingKind } from "../../worker/pending.ts";
import { Boundary } from "../kit/boundary.tsx";

const FORMS: { [Kind in PendingKind]: Component<{ pending: Pending<Kind> }> } = {
  approval: lazy(() => import("../tools/approval.tsx")),
  question: lazy(() => import("../tools/question.tsx")),
  elicitation: lazy(() => import("../mcp/elicitation.tsx")),
  reply: lazy(() => import("../by-hand/reply-form.tsx")),
};

/** The form that answers a pending record. Give each record a card of its own. */
export function PendingCard(props: { pending: Pending }) {
  // The table's type ties each kind to its form.
  const form = () => FORMS[props.pending.kind] as Component<{ pending: Pending }>;
  return (
    <Boundary>
      <Dynamic component={form()} pending={props.pending} />
    </Boundary>
  );
}
