import { Wrench } from "lucide";
import { createMemo, For, Show } from "solid-js";
import type { LiveCall } from "../../agent/live-reply.ts";
import type { CallOutcome, ToolCallPart, ToolResultPart } from "../../agent/message.ts";
import { toolKey } from "../../worker/client.ts";
import type { LaneState } from "../../worker/conversations/run-state.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import type { Tone } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { Fold } from "../kit/fold.tsx";
import { formatDuration } from "../kit/format.ts";
import { Icon, Spinner } from "../kit/icon.tsx";
import { LongText } from "../kit/long-text.tsx";
import { pendingRecords } from "../state/activity.ts";
import { conversationId, isRunning } from "../state/conversation.ts";
import ResultView from "../tools/result-view.tsx";
import { type Argument, argumentRows, argumentsOf } from "./call-arguments.ts";
import { PendingCard } from "./pending-card.tsx";
import "./tool-card.css";

type State =
  | CallOutcome
  | NonNullable<ToolResultPart["source"]>
  | "failed"
  | "streaming"
  | "queued"
  | "waiting"
  | "running"
  | "unanswered";

const STATES: Record<State, [label: () => string, tone: Tone]> = {
  streaming: [() => t`Streaming`, "accent"],
  queued: [() => t`Queued`, "neutral"],
  waiting: [() => t`Waiting for you`, "warning"],
  running: [() => t`Running`, "accent"],
  ran: [() => t`Done`, "success"],
  canned: [() => t`Canned`, "warning"],
  edited: [() => t`Edited`, "warning"],
  failed: [() => t`Failed`, "danger"],
  refused: [() => t`Refused`, "danger"],
  denied: [() => t`Denied`, "neutral"],
  skipped: [() => t`Skipped`, "neutral"],
  cancelled: [() => t`Cancelled`, "neutral"],
  unknown: [() => t`Outcome unknown`, "warning"],
  unanswered: [() => t`No result`, "neutral"],
};

/** What a comparison adds to a call's card. */
export interface CallRemarks {
  badges: { label: string; tone?: Tone; title?: string }[];
  /** The parameters to highlight. */
  marked?: string[];
}

export function ToolCard(props: {
  call: ToolCallPart | LiveCall;
  result?: ToolResultPart;
  lane?: LaneState;
  /** Whether it is the first call of its reply that has no result. Calls are answered in order. */
  next?: boolean;
  remarks?: CallRemarks;
}) {
  const finished = createMemo(() => ("toolCallId" in props.call ? props.call : undefined));
  // Some servers give every turn's calls the same ids, so only a call without a result can be the one meant.
  const openId = createMemo(() => (props.result ? undefined : finished()?.toolCallId));
  const pending = createMemo(() =>
    openId() === undefined
      ? []
      : pendingRecords().filter(
          (record) =>
            record.conversationId === conversationId() &&
            (record.toolCallId === openId() ||
              (props.next && props.lane && record.toolCallId === props.lane.id)),
        ),
  );
  const execution = () =>
    openId() !== undefined && props.lane?.call?.toolCallId === openId() ? props.lane?.call : undefined;

  const state = createMemo((): State => {
    const { outcome = "ran", isError, source } = props.result ?? {};
    if (source) return source;
    if (props.result) return outcome === "ran" && isError ? "failed" : outcome;
    if (!finished()) return "streaming";
    if (pending().length > 0) return "waiting";
    if (execution()) return "running";
    return isRunning() ? "queued" : "unanswered";
  });

  const summary = (
    <>
      <Show
        when={state() === "running" || state() === "streaming"}
        fallback={<Icon icon={Wrench} size={13} />}
      >
        <Spinner size={13} />
      </Show>
      <span class="tool-name grow truncate">
        {toolKey({ name: props.call.toolName, server: props.call.server })}
      </span>
      <Show when={!props.result?.source && props.result?.timing}>
        {(timing) => (
          <span class="muted small numeric">{formatDuration(timing().endedAt - timing().startedAt)}</span>
        )}
      </Show>
      <Badge tone={STATES[state()][1]}>{STATES[state()][0]()}</Badge>
    </>
  );

  return (
    <div
      class={["tool-card", { marked: props.remarks?.badges.some(({ tone }) => tone === "warning") === true }]}
      data-state={state()}
    >
      <Disclosure summary={summary} open>
        <Show when={props.remarks?.badges.length}>
          <div class="tool-section row wrap">
            <For each={props.remarks?.badges} keyed={false}>
              {(badge) => (
                <Badge tone={badge().tone} title={badge().title}>
                  {badge().label}
                </Badge>
              )}
            </For>
          </div>
        </Show>
        {/* A question's form says all that its arguments do. */}
        <Show when={!pending().some(({ kind }) => kind === "question")}>
          <Arguments
            rows={argumentsOf(props.call)}
            marked={props.remarks?.marked}
            folds={props.result !== undefined}
          />
        </Show>
        <Show when={finished()?.mistake && finished()?.rawInput}>
          {(raw) => (
            <Disclosure class="tool-section small" summary={t`As the model wrote it`}>
              <CodeBlock text={raw()} wrap />
            </Disclosure>
          )}
        </Show>
        <Show when={props.result?.editedInput !== undefined}>
          <p class="tool-section hint">{t`It ran with these arguments instead:`}</p>
          <Arguments rows={argumentRows(props.result?.editedInput)} folds />
        </Show>
        <Show when={execution()?.progress}>
          {(progress) => (
            <div class="tool-section stack tight">
              <Show when={progress().total}>
                {(total) => (
                  <progress aria-label={t`Progress`} value={progress().progress ?? 0} max={total()} />
                )}
              </Show>
              <p class="hint prewrap">{progress().message}</p>
            </div>
          )}
        </Show>
        <Show when={props.result?.source}>
          {(source) => (
            <p class="tool-section hint">
              {source() === "canned"
                ? t`No tool ran. This is a fixed result, which may not fit these arguments.`
                : t`You wrote this result in place of the tool's.`}
            </p>
          )}
        </Show>
        <Show when={props.result}>
          {(result) => (
            <div class="tool-result">
              <ResultView result={result()} folds />
            </div>
          )}
        </Show>
      </Disclosure>
      <For each={pending()} keyed={(record) => record.id}>
        {(record) => (
          <div class="tool-pending">
            <PendingCard pending={record()} />
          </div>
        )}
      </For>
    </div>
  );
}

/** Arguments that still stream, or wait for approval, must not fold. */
function Arguments(props: { rows: Argument[]; marked?: string[]; folds: boolean }) {
  const rows = createMemo(() => props.rows);
  return (
    <Show when={rows().length > 0}>
      <div class="tool-section">
        <Fold
          text={rows()
            .map(({ text }) => text)
            .join("\n")}
          disabled={!props.folds || Boolean(props.marked?.length)}
        >
          <div class="tool-arguments" tabindex="0">
            <dl class="pairs mono">
              <For each={rows()} keyed={false}>
                {(row) => (
                  <>
                    <dt>{row().name}</dt>
                    <dd class="prewrap">
                      <Show
                        when={props.marked?.includes(row().name)}
                        fallback={<LongText text={row().text} />}
                      >
                        <mark>
                          <LongText text={row().text} />
                        </mark>
                      </Show>
                    </dd>
                  </>
                )}
              </For>
            </dl>
          </div>
        </Fold>
      </div>
    </Show>
  );
}
