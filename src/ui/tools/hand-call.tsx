import { createSignal, For, onSettled, Show } from "solid-js";
import type { JsonObject } from "../../agent/json.ts";
import { worker } from "../../worker/client.ts";
import type { HandResult, ToolEntry } from "../../worker/tools/view.ts";
import { PendingCard } from "../chat/pending-card.tsx";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { formatDuration } from "../kit/format.ts";
import { reportFailure } from "../kit/toast.ts";
import SchemaForm from "../schema-form/schema-form.tsx";
import { pendingRecords } from "../state/activity.ts";
import { conversationId } from "../state/conversation.ts";
import { createTopic } from "../state/topic.ts";
import ResultView from "./result-view.tsx";

let calls = 0;

/** Calls a tool from a form, with no model. The result stays out of the conversation. */
export function HandCall(props: { entry: Pick<ToolEntry, "key" | "inputSchema"> }) {
  const [callId, setCallId] = createSignal<string>();
  const [result, setResult] = createSignal<HandResult>();
  const report = createTopic("hand-call-progress", undefined);
  const progress = () => (report()?.toolCallId === callId() ? report() : undefined);
  const waiting = () => pendingRecords().filter(({ toolCallId }) => toolCallId && toolCallId === callId());
  let underWay: string | undefined;

  async function call(input: JsonObject) {
    underWay = `hand-${++calls}`;
    setCallId(underWay);
    setResult(undefined);
    try {
      setResult(await worker.tools.callByHand(conversationId(), props.entry.key, input, underWay));
    } finally {
      underWay = undefined;
      setCallId(undefined);
    }
  }

  function cancel() {
    if (underWay) worker.tools.cancelCall(underWay).catch(reportFailure);
  }
  onSettled(() => cancel);

  return (
    <div class="call-form stack snug" role="group" aria-label={t`Call ${props.entry.key} by hand`}>
      <h4 class="eyebrow">{t`Call by hand`}</h4>
      <SchemaForm
        schema={props.entry.inputSchema}
        draft={[conversationId(), "call by hand", props.entry.key]}
        submitLabel={t`Call`}
        busy={callId() !== undefined}
        onSubmit={(input) => void call(input).catch(reportFailure)}
      >
        <Show when={callId()}>
          <Button onClick={cancel}>{t`Cancel`}</Button>
        </Show>
      </SchemaForm>
      <Show when={progress()}>
        {(update) => (
          <div class="stack tight">
            <Show when={update().total}>
              {(total) => <progress aria-label={t`Progress`} value={update().progress ?? 0} max={total()} />}
            </Show>
            <p class="hint truncate">{update().message}</p>
          </div>
        )}
      </Show>
      <For each={waiting()} keyed={(record) => record.id}>
        {(record) => <PendingCard pending={record()} />}
      </For>
      <Show when={result()} keyed>
        {({ tookMs, ...shown }) => (
          <div class="stack tight">
            <p class="row small muted numeric" role="status">
              <Badge tone={shown.isError ? "danger" : "success"}>
                {tookMs === undefined ? t`Not run` : shown.isError ? t`Failed` : t`Done`}
              </Badge>
              {tookMs !== undefined && formatDuration(tookMs)}
            </p>
            <ResultView result={shown} />
          </div>
        )}
      </Show>
    </div>
  );
}
