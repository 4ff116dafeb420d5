import { createMemo, createSignal, For, Match, Show, Switch } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { Place, TurnView } from "../../worker/inspector/views.ts";
import { t } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Callout } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatCount, formatDuration } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { Segmented } from "../kit/segmented.tsx";
import { HeaderList } from "./header-list.tsx";
import { meaningLabel } from "./labels.ts";
import { LineList, WINDOW } from "./line-list.tsx";

export function ResponseSection(props: { place: Place; turn: TurnView }) {
  const [form, setForm] = createSignal<"lines" | "joined" | "raw">("lines");
  const [query, setQuery] = createSignal("");
  const [from, setFrom] = createSignal(0);
  /** A new value with each look at a live turn, and one more when it has ended. */
  const progress = createMemo(() => props.turn.live && props.turn);
  const place = () => (progress() ? { ...props.place } : props.place);
  const response = createQuery(
    () => ({ place: place(), page: { query: query(), from: from(), count: WINDOW } }),
    async (question) =>
      question.place.exchangeId ? worker.inspector.response(question.place, question.page) : undefined,
    { quiet: true },
  );

  return (
    <Answer
      to={response}
      otherwise={
        <Callout>
          {props.turn.live
            ? t`The request has not been made yet.`
            : t`No response was recorded for this turn. Run it again to record one.`}
        </Callout>
      }
    >
      {(view) => (
        <div class="stack">
          <HeaderList
            headers={view().headers}
            line={[
              view().status !== undefined && `HTTP ${view().status}`,
              view().duration !== undefined && formatDuration(view().duration ?? 0),
              t`lines: ${formatCount(view().lineCount)}`,
            ]
              .filter(Boolean)
              .join(" · ")}
          />
          <FailureView failure={view().failure} quiet />
          <div class="inspector-controls">
            <Segmented
              label={t`Form of the response`}
              value={form()}
              onChange={setForm}
              options={[
                { value: "lines", label: t`Lines` },
                { value: "joined", label: t`Joined` },
                { value: "raw", label: t`Raw` },
              ]}
            />
            <Show when={form() === "lines"}>
              <input
                type="search"
                aria-label={t`Find in the response`}
                placeholder={t`Find`}
                value={query()}
                onInput={(event) => setQuery(event.currentTarget.value)}
              />
            </Show>
          </div>
          <Switch>
            <Match when={form() === "lines"}>
              <Show when={query()}>
                <p class="hint" role="status">{t`Matching lines: ${formatCount(view().matchCount)}`}</p>
              </Show>
              <LineList page={view()} identity={`${props.place.exchangeId} ${query()}`} onWindow={setFrom} />
            </Match>
            <Match when={form() === "joined"}>
              <Joined place={place()} />
            </Match>
            <Match when={form() === "raw"}>
              <Raw place={place()} />
            </Match>
          </Switch>
        </div>
      )}
    </Answer>
  );
}

function Joined(props: { place: Place }) {
  const meanings = createQuery(() => props.place, worker.inspector.joinedResponse, { quiet: true });
  return (
    <Answer to={meanings}>
      {(all) => (
        <For
          each={all()}
          keyed={false}
          fallback={<p class="muted">{t`Nothing could be parsed. See the raw response.`}</p>}
        >
          {(meaning) => (
            <div class="stack tight" data-meaning={meaning().kind}>
              <span class="meaning-kind">{meaningLabel(meaning().kind)}</span>
              <CodeBlock text={meaning().text} wrap />
            </div>
          )}
        </For>
      )}
    </Answer>
  );
}

function Raw(props: { place: Place }) {
  const raw = createQuery(() => props.place, worker.inspector.rawResponse, { quiet: true });
  return (
    <Answer to={raw} otherwise={<p class="muted">{t`Nothing has arrived.`}</p>}>
      {(text) => <CodeBlock class="inspector-tall" text={text()} wrap />}
    </Answer>
  );
}
