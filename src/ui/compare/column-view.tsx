import { Check, ScanSearch } from "lucide";
import { createMemo, For, Show } from "solid-js";
import type { ToolCallPart } from "../../agent/message.ts";
import { worker } from "../../worker/client.ts";
import type { Column, Comparison } from "../../worker/compare/view.ts";
import { ReplyParts } from "../chat/reply-parts.tsx";
import { resultOf, type Row, rowsOf } from "../chat/rows.ts";
import { Waiting } from "../chat/run-status.tsx";
import type { CallRemarks } from "../chat/tool-card.tsx";
import { ConstrainedBadge } from "../evals/constrained-badge.tsx";
import { t, translate } from "../i18n/index.ts";
import { SEVERITY_TONES, tokenLabel } from "../inspector/labels.ts";
import { showExchange } from "../inspector/navigation.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatDuration } from "../kit/format.ts";
import { Spinner } from "../kit/icon.tsx";
import { withUndo } from "../settings/replace-settings.ts";
import { laneById } from "../state/conversation.ts";
import { showConversation } from "../state/navigate.ts";
import { callDifference, spendingOf } from "./differences.ts";
import { labelOf } from "./variants.ts";

export function ColumnView(props: { comparison: Comparison; column: Column; index: number }) {
  const label = () =>
    labelOf(
      props.comparison.columns.map(({ variant }) => variant),
      props.index,
    );
  const spent = createMemo(() => spendingOf(props.column.messages));
  // A column that is still running, or broke off, may simply not have got that far.
  const others = createMemo(() =>
    props.comparison.columns.flatMap(({ status, messages }, index) =>
      index !== props.index && status === "completed" ? [messages] : [],
    ),
  );
  const lane = createMemo(() => laneById(props.column.laneId));
  const liveId = createMemo(() => lane()?.turn?.messageId);
  const rows = createMemo<Row[]>((previous) => rowsOf(props.column.messages, liveId(), previous));

  function remarksOn(call: ToolCallPart, { answers }: Row): CallRemarks {
    const answerTo = ({ toolCallId }: ToolCallPart) =>
      answers.find((answer) => resultOf(answer)?.toolCallId === toolCallId);
    const difference = callDifference(call, others());
    const badges: CallRemarks["badges"] = [];
    if (difference) {
      const label = difference.kind === "tool" ? t`Not in every column` : t`Other arguments`;
      badges.push({ label, tone: "warning" });
    }
    if (props.column.reused.includes(answerTo(call)?.id ?? "")) {
      const title = t`The same call had a result already, so the tool did not run again.`;
      badges.push({ label: t`Result reused`, title });
    }
    return { badges, marked: difference?.parameters };
  }

  async function open(adopt: boolean) {
    const { conversationId } = props.comparison;
    const last = props.column.messages.at(-1);
    if (!last) return;
    const adopted = adopt ? props.column.variant : undefined;
    await withUndo(() => worker.compare.open(conversationId, last.id, adopted));
    showConversation(conversationId);
    const reply = props.column.messages.find(({ role }) => role === "assistant");
    if (reply && !adopt) showExchange(reply.id);
  }

  return (
    <section class="compare-column card stack" aria-label={label()}>
      <div class="row">
        <h3 class="grow truncate">{label()}</h3>
        <Show when={props.column.messages.some(({ turn }) => turn?.constrained)}>
          <ConstrainedBadge />
        </Show>
        <Show when={props.column.status === "running"}>
          <Spinner size={13} />
        </Show>
        <Show when={props.column.status === "aborted"}>
          <Badge>{t`Stopped`}</Badge>
        </Show>
      </div>
      <div class="stack grow">
        <For each={rows()} keyed={(row) => row.id}>
          {(row) => <ReplyParts row={row()} lane={lane()} remarksOn={(call) => remarksOn(call, row())} />}
        </For>
        <Show when={liveId() && lane()?.reply.length === 0}>
          <Waiting lane={lane()} />
        </Show>
        <FailureView failure={props.column.failure} />
      </div>
      <For each={props.column.findings} keyed={(finding) => finding.title}>
        {(finding) => (
          <div class="compare-finding small" data-tone={SEVERITY_TONES[finding().severity]}>
            <Disclosure summary={translate(finding().title)}>{translate(finding().explanation)}</Disclosure>
          </div>
        )}
      </For>
      <dl class="compare-spending numeric">
        <div>
          <dt>{t`Turns`}</dt>
          <dd>{spent().turns}</dd>
        </div>
        <div>
          <dt>{t`Tokens in`}</dt>
          <dd>{tokenLabel(spent().inputTokens, spent().estimated)}</dd>
        </div>
        <div>
          <dt>{t`Tokens out`}</dt>
          <dd>{tokenLabel(spent().outputTokens, spent().estimated)}</dd>
        </div>
        <div>
          <dt>{t`Model time`}</dt>
          <dd>{formatDuration(spent().ms)}</dd>
        </div>
      </dl>
      <div class="row wrap">
        <Button
          small
          icon={Check}
          disabled={props.column.status === "running" || spent().turns === 0}
          onClick={() => open(true)}
        >{t`Go on with this`}</Button>
        <Button
          small
          variant="ghost"
          icon={ScanSearch}
          disabled={spent().turns === 0}
          onClick={() => open(false)}
        >{t`Inspect`}</Button>
      </div>
    </section>
  );
}
