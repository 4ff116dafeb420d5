import { createMemo, createSignal, For, lazy, Show } from "solid-js";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Boundary } from "../kit/boundary.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { liveTurn, messages, openLane } from "../state/conversation.ts";
import { selectedTurnId } from "../state/layout.ts";
import { BranchSwitch } from "./branch-switch.tsx";
import { MessageActions } from "./message-actions.tsx";
import { MessageEditor } from "./message-editor.tsx";
import { authorName } from "./names.ts";
import { ReplyParts } from "./reply-parts.tsx";
import type { Row } from "./rows.ts";
import { TurnFacts } from "./turn-facts.tsx";

const TurnFindings = lazy(() => import("../inspector/turn-findings.tsx"));

export function AssistantTurn(props: { row: Row }) {
  const [editing, setEditing] = createSignal(false);
  const turn = createMemo(() => props.row.message?.turn);
  const source = createMemo(() => (props.row.message ? turn() : liveTurn()));
  // Retries repeat themselves, and the last failure is told by the run's ending, with its buttons.
  const notices = () => [...new Set(turn()?.notices?.map((notice) => notice.message))];
  const oldFailure = () => {
    const failure = turn()?.failure;
    const last = () => props.row.answers.at(-1) ?? props.row.message;
    return failure && messages().at(-1) !== last() ? failure : undefined;
  };

  return (
    <article class={["message", { selected: selectedTurnId() === props.row.id }]} data-role="assistant">
      <div class="message-head row">
        <span class="message-role truncate" title={source()?.model.source}>
          {authorName(source()?.model) || t`Assistant`}
        </span>
        <Show when={turn()?.closing === "plan"}>
          <Badge tone="accent">{t`Plan`}</Badge>
        </Show>
        <Show when={props.row.message}>
          {(message) => (
            <>
              <BranchSwitch messageId={message().id} />
              <MessageActions message={message()} onEdit={() => setEditing(true)} />
            </>
          )}
        </Show>
      </div>
      <Show when={editing() && props.row.message}>
        {(message) => <MessageEditor message={message()} onClose={() => setEditing(false)} />}
      </Show>
      <ReplyParts row={props.row} lane={openLane()} hideText={editing()} />
      <For each={notices()}>{(notice) => <p class="turn-notice">{translate(notice)}</p>}</For>
      <Show when={oldFailure()}>{(failure) => <FailureView failure={failure()} quiet />}</Show>
      <Show when={source()}>
        {(source) => <TurnFacts messageId={props.row.id} protocol={source().protocol} turn={turn()} />}
      </Show>
      <Show when={turn()}>
        <Boundary inline>
          <TurnFindings messageId={props.row.id} />
        </Boundary>
      </Show>
    </article>
  );
}
