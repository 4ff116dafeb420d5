import { createMemo, createSignal, For, Match, Show, Switch } from "solid-js";
import type { SentPrompt } from "../../apis/sent-prompt.ts";
import { parseJson, worker } from "../../worker/client.ts";
import type { Place, RequestView } from "../../worker/inspector/views.ts";
import { t } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Callout } from "../kit/callout.tsx";
import { CodeBlock } from "../kit/code-block.tsx";
import { CopyButton } from "../kit/copy-button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatBytes, formatCount } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { Segmented } from "../kit/segmented.tsx";
import { Toggle } from "../kit/toggle.tsx";
import { ChangesView } from "./changes-view.tsx";
import { ExcerptView } from "./excerpt.tsx";
import { findMatches, type Passage } from "./find-matches.ts";
import { HeaderList } from "./header-list.tsx";
import { takeSought } from "./navigation.ts";
import { PromptView } from "./prompt-view.tsx";
import { TemplateView } from "./template-view.tsx";

export function RequestSection(props: { place: Place }) {
  const request = createQuery(() => props.place, worker.inspector.request, { quiet: true });
  const [form, setForm] = createSignal<"readable" | "json" | "changes" | "template">("readable");
  const [query, setQuery] = createSignal(takeSought());
  const searchable = () => form() === "readable" || form() === "json";

  return (
    <Answer to={request} otherwise={<p class="muted">{t`The request has not been made yet.`}</p>}>
      {(view) => (
        <div class="stack">
          <Show
            when={view().recorded}
            fallback={
              <Callout>{t`No request was recorded for this turn. This is how we would render its history.`}</Callout>
            }
          >
            {(recorded) => (
              <div class="inspector-address row wrap">
                <HeaderList
                  line={(recorded().replayable ? "POST " : "") + (recorded().url || t`Address not recorded`)}
                  headers={recorded().headers}
                />
                <Show when={recorded().replayable}>
                  <div class="row">
                    <CopyButton
                      showLabel
                      label={t`Copy as curl`}
                      text={() => worker.inspector.asCode(props.place, "curl")}
                    />
                    <CopyButton
                      showLabel
                      label={t`Copy as fetch`}
                      text={() => worker.inspector.asCode(props.place, "fetch")}
                    />
                  </div>
                </Show>
              </div>
            )}
          </Show>
          <div class="inspector-controls">
            <Segmented
              label={t`Form of the request`}
              value={form()}
              onChange={setForm}
              options={[
                { value: "readable", label: t`Readable` },
                { value: "json", label: "JSON" },
                { value: "changes", label: t`Changes` },
                { value: "template", label: t`Templated` },
              ]}
            />
            <Show when={searchable()}>
              <input
                type="search"
                aria-label={t`Find in the request`}
                placeholder={t`Find`}
                value={query()}
                onInput={(event) => setQuery(event.currentTarget.value)}
              />
            </Show>
          </div>
          <Switch fallback={<ExactBody body={view().body} />}>
            <Match when={form() === "changes"}>
              <ChangesView place={props.place} />
            </Match>
            <Match when={form() === "template"}>
              <TemplateView place={props.place} />
            </Match>
            <Match when={query()}>
              <Matches passages={passagesOf(view(), form() === "json")} query={query()} />
            </Match>
            <Match when={form() === "readable" && view().prompt}>
              {(prompt) => <Readable prompt={prompt()} />}
            </Match>
          </Switch>
        </div>
      )}
    </Answer>
  );
}

const LONGEST_SHORT_OPTION = 400;

function Readable(props: { prompt: SentPrompt }) {
  const options = (long: boolean) =>
    props.prompt.options.filter(({ value }) => value.length > LONGEST_SHORT_OPTION === long);
  /** A string, such as a grammar, is shown with its line breaks. */
  const unquoted = (json: string) => {
    const value = parseJson(json);
    return typeof value === "string" ? value : json;
  };
  return (
    <>
      <PromptView prompt={props.prompt} unfolded={4} />
      <ul class="inspector-options row wrap plain-list mono">
        <For each={options(false)} keyed={false}>
          {(option) => (
            <li>
              <span class="muted">{option().name}</span> {option().value}
            </li>
          )}
        </For>
      </ul>
      <For each={options(true)} keyed={false}>
        {(option) => (
          <Disclosure summary={<span class="mono">{option().name}</span>}>
            <CodeBlock text={unquoted(option().value)} wrap />
          </Disclosure>
        )}
      </For>
    </>
  );
}

function ExactBody(props: { body: string }) {
  const [indented, setIndented] = createSignal(false);
  const text = createMemo(() => (indented() && JSON.stringify(parseJson(props.body), null, 2)) || props.body);
  return (
    <>
      <div class="row">
        <p class="hint grow">
          {indented()
            ? t`Indented for reading.`
            : t`Byte for byte: ${formatBytes(new Blob([props.body]).size)}.`}
        </p>
        <Toggle label={t`Indent`} checked={indented()} onChange={setIndented} />
      </div>
      <CodeBlock class="inspector-tall" text={text()} language={indented() ? "json" : undefined} wrap />
    </>
  );
}

function Matches(props: { passages: Passage[]; query: string }) {
  const found = createMemo(() => findMatches(props.passages, props.query));
  return (
    <>
      <p class="hint" role="status">{t`Matches: ${formatCount(found().count)}`}</p>
      <For each={found().excerpts} keyed={false}>
        {(excerpt) => <ExcerptView excerpt={excerpt()} />}
      </For>
    </>
  );
}

function passagesOf({ body, prompt }: RequestView, exact: boolean): Passage[] {
  if (exact || !prompt) return [{ label: "JSON", text: body }];
  return [
    ...prompt.tools.map(({ name, json }) => ({ label: `tools · ${name}`, text: json })),
    ...prompt.messages.flatMap(({ role, blocks }, index) =>
      blocks.map((block) => ({
        label: `${index + 1} · ${role}`,
        text: block.kind === "call" ? `${block.name} ${block.text}` : block.text,
      })),
    ),
    ...prompt.options.map(({ name, value }) => ({ label: name, text: `${name} ${value}` })),
  ];
}
