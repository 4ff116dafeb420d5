import { ScanSearch } from "lucide";
import { createMemo, createSignal, For, Show } from "solid-js";
import type { Turn } from "../../agent/message.ts";
import type { CallFormat } from "../../agent/settings.ts";
import { t, translate } from "../i18n/index.ts";
import { showExchange } from "../inspector/navigation.ts";
import { Badge } from "../kit/badge.tsx";
import { onDemand } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatCost, formatCount, formatDuration } from "../kit/format.ts";
import { liveTurn, messages, openLane } from "../state/conversation.ts";
import { selectedTurnId } from "../state/layout.ts";
import { BranchSwitch, ResultSwitches } from "./branch-switch.tsx";
import { tokensOf } from "./context-use.ts";
import { MessageActions } from "./message-actions.tsx";
import { MessageEditor } from "./message-editor.tsx";
import { authorName, formatName } from "./names.ts";
import { ReplyParts } from "./reply-parts.tsx";
import type { Row } from "./rows.ts";

const TurnFindings = onDemand(() => import("../inspector/turn-findings.tsx"));

export function AssistantTurn(props: { row: Row }) {
  const [editing, setEditing] = createSignal(false);
  const turn = createMemo(() => props.row.message?.turn);
  const source = createMemo(() => (props.row.message ? turn() : liveTurn()));
  // Retries repeat the same notice, so each is shown once.
  const notices = () => [...new Set(turn()?.notices?.map((notice) => notice.message))];
  // The latest failure is left to `RunEnding`, which has the buttons for it.
  const oldFailure = () => {
    const failure = turn()?.failure;
    const last = () => props.row.answers.at(-1) ?? props.row.message;
    return failure && messages().at(-1) !== last() ? failure : undefined;
  };

  return (
    <article
      class={["message stack snug", { selected: selectedTurnId() === props.row.id }]}
      data-role="assistant"
    >
      <div class="message-head row">
        <span class="message-role truncate" title={source()?.model.source}>
          {authorName(source()?.model) || t`Assistant`}
        </span>
        <Show when={turn()?.closing === "plan"}>
          <Badge tone="accent">{t`Plan`}</Badge>
        </Show>
        <Show when={turn()?.editedRequest}>
          <Badge tone="warning">{t`Edited request`}</Badge>
        </Show>
        <Show when={props.row.message?.edited}>
          <Badge tone="warning">{t`Edited`}</Badge>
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
      <ResultSwitches results={props.row.answers} />
      <For each={notices()}>{(notice) => <p class="turn-notice">{translate(notice)}</p>}</For>
      <FailureView failure={oldFailure()} quiet />
      <Show when={source()}>
        {(source) => <TurnFacts messageId={props.row.id} format={source()} turn={turn()} />}
      </Show>
      <Show when={turn()}>
        <TurnFindings messageId={props.row.id} />
      </Show>
    </article>
  );
}

/** A turn's protocol, tokens and time, and the way to its exchange. `turn` is absent while it streams. */
function TurnFacts(props: { messageId: string; format: CallFormat; turn?: Turn }) {
  return (
    <div class="turn-facts row wrap hint numeric">
      <Button
        small
        variant="ghost"
        icon={ScanSearch}
        onClick={() => showExchange(props.messageId)}
      >{t`Inspect`}</Button>
      <span>{formatName(props.format)}</span>
      <For each={props.turn ? factsOf(props.turn) : []}>{(fact) => <span>{fact}</span>}</For>
    </div>
  );
}

function factsOf(turn: Turn): string[] {
  const { usage, timing } = turn;
  const tokens = tokensOf(turn);
  const count = (value: number) => (tokens?.estimated ? "~" : "") + formatCount(value);
  const isLocal = turn.model.source === "web-llm" || turn.model.source === "gguf";
  const facts = [
    tokens && t`${count(tokens.inputTokens)} in, ${count(tokens.outputTokens)} out`,
    usage?.cacheReadTokens && t`${formatCount(usage.cacheReadTokens)} cached`,
    usage?.cost && formatCost(usage.cost),
    timing && formatDuration(timing.endedAt - timing.startedAt),
    isLocal &&
      timing?.firstTokenAt &&
      t`first token ${formatDuration(timing.firstTokenAt - timing.startedAt)}`,
    usage?.prefillTokensPerSecond && t`prefill ${usage.prefillTokensPerSecond.toFixed(1)} tok/s`,
    usage?.decodeTokensPerSecond && t`decode ${usage.decodeTokensPerSecond.toFixed(1)} tok/s`,
  ];
  return facts.filter((fact) => typeof fact === "string");
}
