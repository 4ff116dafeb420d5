import { Check, ScanSearch } from "lucide";
import { createMemo, For, Match, Show, Switch } from "solid-js";
import type { LivePart } from "../../agent/live-reply.ts";
import type { Message, Part } from "../../agent/message.ts";
import { partsOf, worker } from "../../worker/client.ts";
import type { Column, Comparison } from "../../worker/compare/view.ts";
import { PendingCard } from "../chat/pending-card.tsx";
import { t, translate } from "../i18n/index.ts";
import { showExchange } from "../inspector/navigation.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatCount, formatDuration } from "../kit/format.ts";
import { Spinner } from "../kit/icon.tsx";
import { LongText } from "../kit/long-text.tsx";
import { reportFailure } from "../kit/toast.ts";
import Markdown from "../markdown/markdown.tsx";
import { pendingRecords } from "../state/activity.ts";
import { showConversation } from "../state/navigate.ts";
import { CallCard } from "./call-card.tsx";
import { callDifference, spendingOf } from "./differences.ts";
import { liveReplyOf } from "./state.ts";
import { labelOf } from "./variants.ts";

const TONES = { error: "danger", warning: "warning", note: "neutral" } as const;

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
  const pending = () => pendingRecords().filter(({ toolCallId }) => toolCallId === props.column.askId);

  async function open(adopt: boolean) {
    const { conversationId } = props.comparison;
    await worker.compare.open(props.index, { adopt });
    showConversation(conversationId);
    const reply = props.column.messages.find(({ role }) => role === "assistant");
    if (reply && !adopt) showExchange(reply.id);
  }

  return (
    <section class="compare-column card stack" aria-label={label()}>
      <div class="row">
        <h3 class="grow truncate">{label()}</h3>
        <Show when={props.column.status === "running"}>
          <Spinner size={13} />
        </Show>
        <Show when={props.column.status === "aborted"}>
          <Badge>{t`Stopped`}</Badge>
        </Show>
      </div>
      <div class="stack grow">
        <For each={props.column.messages} keyed={(message) => message.id}>
          {(message) => (
            <For each={message().content} keyed={false}>
              {(part) => (
                <ColumnPart part={part()} column={props.column} messageId={message().id} others={others()} />
              )}
            </For>
          )}
        </For>
        <For each={liveReplyOf(props.index)} keyed={false}>
          {(part) => <ColumnPart part={part()} column={props.column} others={[]} />}
        </For>
        <For each={pending()} keyed={(record) => record.id}>
          {(record) => <PendingCard pending={record()} />}
        </For>
        <Show when={props.column.failure}>{(failure) => <FailureView failure={failure()} />}</Show>
      </div>
      <For each={props.column.findings} keyed={(finding) => finding.title}>
        {(finding) => (
          <div class="compare-finding small" data-tone={TONES[finding().severity]}>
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
          <dd>
            {spent().estimated && "~"}
            {formatCount(spent().inputTokens)}
          </dd>
        </div>
        <div>
          <dt>{t`Tokens out`}</dt>
          <dd>
            {spent().estimated && "~"}
            {formatCount(spent().outputTokens)}
          </dd>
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
          onClick={() => void open(true).catch(reportFailure)}
        >{t`Go on with this`}</Button>
        <Button
          small
          variant="ghost"
          icon={ScanSearch}
          disabled={spent().turns === 0}
          onClick={() => void open(false).catch(reportFailure)}
        >{t`Inspect`}</Button>
      </div>
    </section>
  );
}

function ColumnPart(props: {
  part: Part | LivePart;
  column: Column;
  messageId?: string;
  others: Message[][];
}) {
  const text = createMemo(() => ("text" in props.part ? props.part.text : ""));
  const call = () => (props.part.type === "tool-call" && "input" in props.part ? props.part : undefined);
  const answer = createMemo(() => {
    const { messages } = props.column;
    const later = call() ? messages.slice(messages.findIndex(({ id }) => id === props.messageId)) : [];
    return later.find((message) => partsOf(message, "tool-result")[0]?.toolCallId === call()?.toolCallId);
  });
  const result = () => {
    const message = answer();
    return message && partsOf(message, "tool-result")[0];
  };
  const difference = createMemo(() => {
    const made = call();
    return made && callDifference(made, props.others);
  });
  return (
    <Switch>
      <Match when={props.part.type === "tool-call" && props.part}>
        {(shown) => (
          <CallCard
            call={shown()}
            result={result()}
            reused={props.column.reused.includes(answer()?.id ?? "")}
            difference={difference()}
          />
        )}
      </Match>
      <Match when={props.part.type === "text" && /\S/.test(text())}>
        <div dir="auto">
          <Markdown text={text()} />
        </div>
      </Match>
      <Match when={props.part.type === "reasoning" && /\S/.test(text())}>
        <Disclosure class="small muted" summary={t`Reasoning`} open={props.messageId === undefined}>
          <div class="prewrap" dir="auto">
            <LongText text={text()} />
          </div>
        </Disclosure>
      </Match>
    </Switch>
  );
}
