import { createMemo, createSignal, For, lazy, Match, Show, Switch } from "solid-js";
import type { LivePart } from "../../agent/live-reply.ts";
import type { Part } from "../../agent/message.ts";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Boundary } from "../kit/boundary.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { LongText } from "../kit/long-text.tsx";
import Markdown from "../markdown/markdown.tsx";
import { liveReply, messages, run } from "../state/conversation.ts";
import { selectedTurnId } from "../state/layout.ts";
import { BranchSwitch } from "./branch-switch.tsx";
import { MessageActions } from "./message-actions.tsx";
import { MessageEditor } from "./message-editor.tsx";
import { authorName } from "./names.ts";
import { resultOf, type Row } from "./rows.ts";
import { ToolCard } from "./tool-card.tsx";
import { TurnFacts } from "./turn-facts.tsx";

const TurnFindings = lazy(() => import("../inspector/turn-findings.tsx"));

export function AssistantTurn(props: { row: Row }) {
  const [editing, setEditing] = createSignal(false);
  const parts = createMemo((): (Part | LivePart)[] => props.row.message?.content ?? liveReply());
  const turn = createMemo(() => props.row.message?.turn);
  const source = createMemo(() => (props.row.message ? turn() : run()?.turn));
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
      <For each={parts()} keyed={false}>
        {(part, index) => (
          <ReplyPart
            part={part()}
            row={props.row}
            hideText={editing()}
            growing={!props.row.message && index === parts().length - 1}
          />
        )}
      </For>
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

function ReplyPart(props: { part: Part | LivePart; row: Row; growing: boolean; hideText: boolean }) {
  const text = createMemo(() => ("text" in props.part ? props.part.text : ""));
  const isBlank = createMemo(() => !/\S/.test(text()));
  const result = () => {
    const { part } = props;
    return "toolCallId" in part
      ? props.row.answers.map(resultOf).find((answer) => answer?.toolCallId === part.toolCallId)
      : undefined;
  };
  return (
    <Switch>
      <Match when={props.part.type === "tool-call" && props.part}>
        {(call) => <ToolCard call={call()} result={result()} />}
      </Match>
      <Match when={props.part.type === "text" && !isBlank() && !props.hideText}>
        <div class="reply-text" dir="auto">
          <Markdown text={text()} />
        </div>
      </Match>
      <Match when={props.part.type === "reasoning" && !isBlank()}>
        <Disclosure
          class="reasoning"
          summary={props.growing ? t`Thinking…` : t`Reasoning`}
          open={props.growing}
        >
          <div class="prewrap" dir="auto">
            <LongText text={text().trimStart()} />
          </div>
        </Disclosure>
      </Match>
    </Switch>
  );
}
