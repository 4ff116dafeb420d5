import { Columns2, Play, Square } from "lucide";
import { createMemo, createSignal, For, onSettled, Show } from "solid-js";
import type { Variant } from "../../evals/run-trial.ts";
import { partsOf, textOf, worker } from "../../worker/client.ts";
import type { Comparison } from "../../worker/compare/view.ts";
import { PendingCard } from "../chat/pending-card.tsx";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { Empty } from "../kit/empty.tsx";
import { Field } from "../kit/field.tsx";
import { isComposing } from "../kit/is-composing.ts";
import { createQuery } from "../kit/query.ts";
import { reportFailure } from "../kit/toast.ts";
import { pendingRecords } from "../state/activity.ts";
import { conversationId, keepEarlierWhile, shownMessages, settings } from "../state/conversation.ts";
import { conversationDraft } from "../state/conversation-draft.ts";
import { ColumnView } from "./column-view.tsx";
import "./compare.css";
import { agreementOf } from "./differences.ts";
import { replayedId, setReplayedId } from "./replay-request.ts";
import { comparison } from "./state.ts";
import { VariantList } from "./variant-list.tsx";
import { bothProtocols, withUnsetKeys } from "./variants.ts";

const question = () => conversationDraft<string>("compared question");
const text = () => question().value() ?? "";
const edited = () => conversationDraft<Variant[]>("compared variants");

export default function CompareView() {
  const [starting, setStarting] = createSignal(false);
  const variants = createMemo(() => edited().value()?.map(withUnsetKeys) ?? bothProtocols(settings()));
  const tools = createQuery(conversationId, (id) => worker.runs.enabledTools(id));
  const turns = createMemo(() => shownMessages().filter(({ role }) => role === "assistant"));
  const replayed = () => turns().find(({ id }) => id === replayedId());
  onSettled(() => keepEarlierWhile(() => replayedId() !== undefined));
  const running = () => comparison()?.columns.some(({ status }) => status === "running") ?? false;
  const ready = () => !running() && !starting() && (replayed() !== undefined || text().trim() !== "");

  async function start() {
    if (!ready()) return;
    const messageId = replayed()?.id;
    const asked = question();
    setStarting(true);
    await worker.compare
      .start(conversationId(), messageId === undefined ? { text: text() } : { messageId }, variants())
      .then(() => messageId === undefined && asked.discard(), reportFailure);
    setStarting(false);
  }

  return (
    <div class="workbench stack">
      <VariantList
        variants={variants()}
        draft={edited()}
        least={2}
        tools={tools() ?? []}
        onChange={(next) => edited().set(next)}
      />
      <div class="compare-start row wrap">
        <Show when={turns().length > 0}>
          <Field label={t`Start from`}>
            <select onChange={(event) => setReplayedId(event.currentTarget.value)}>
              <option value="" selected={!replayed()}>{t`A new question, after the messages so far`}</option>
              <For each={turns()} keyed={(turn) => turn.id}>
                {(turn) => (
                  <option value={turn().id} selected={turn().id === replayedId()}>
                    {t`Replay: ${(
                      textOf(turn()) ||
                      partsOf(turn(), "tool-call")
                        .map((call) => call.toolName)
                        .join(", ")
                    ).slice(0, 60)}`}
                  </option>
                )}
              </For>
            </select>
          </Field>
        </Show>
        <Show when={!replayed()}>
          <Field label={t`Question for every variant`} class="compare-question">
            <textarea
              rows="1"
              value={text()}
              onInput={(event) => question().set(event.currentTarget.value)}
              onKeyDown={(event) => {
                if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
                event.preventDefault();
                void start();
              }}
            />
          </Field>
        </Show>
        <Show
          when={running()}
          fallback={
            <Button
              variant="primary"
              icon={Play}
              disabled={!ready()}
              onClick={start}
            >{t`Run side by side`}</Button>
          }
        >
          <Button icon={Square} onClick={() => worker.runs.stop(conversationId())}>{t`Stop`}</Button>
        </Show>
      </div>
      <Show
        when={comparison()}
        fallback={
          <Empty
            icon={Columns2}
            title={t`One question, several ways`}
            text={t`Ask a question or replay a turn. Each variant answers in a column, which is kept as a branch of the open conversation.`}
          />
        }
      >
        {(current) => <Columns comparison={current()} />}
      </Show>
    </div>
  );
}

function Columns(props: { comparison: Comparison }) {
  const agreement = createMemo(() => {
    const { columns } = props.comparison;
    return columns.every(({ status }) => status === "completed")
      ? agreementOf(columns.map((column) => column.messages))
      : undefined;
  });
  const unplaced = () =>
    pendingRecords().filter(
      (record) => record.conversationId === props.comparison.conversationId && !record.toolCallId,
    );
  return (
    <div class="stack">
      <hr />
      <div class="row wrap">
        <p class="compare-asked grow prewrap" dir="auto">
          {props.comparison.question.slice(0, 600)}
        </p>
        <div class="row" role="status">
          <Show when={agreement()}>
            {(same) => (
              <>
                <Badge tone={same().calls ? "success" : "warning"}>
                  {same().calls ? t`Same calls` : t`Different calls`}
                </Badge>
                <Badge tone={same().answer ? "success" : "neutral"}>
                  {same().answer ? t`Same answer` : t`Different answers`}
                </Badge>
              </>
            )}
          </Show>
        </div>
      </div>
      <For each={unplaced()} keyed={(record) => record.id}>
        {(record) => <PendingCard pending={record()} />}
      </For>
      <div class="variant-grid compare-columns">
        <For each={props.comparison.columns} keyed={false}>
          {(column, index) => <ColumnView comparison={props.comparison} column={column()} index={index} />}
        </For>
      </div>
    </div>
  );
}
