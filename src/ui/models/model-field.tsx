import { RefreshCw } from "lucide";
import { createMemo, createSignal, createUniqueId, For, Show } from "solid-js";
import type { ListedModel } from "../../models/endpoint/catalogue.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { Field } from "../kit/field.tsx";
import { formatCompact, formatCost } from "../kit/format.ts";
import type { EndpointDraft } from "./endpoint-draft.ts";

/** More than anyone scrolls through; typing reaches the rest. */
const MOST_ROWS = 200;

/** A typed id, which also filters the endpoint's own list. */
export function ModelField(props: { draft: EndpointDraft }) {
  const group = createUniqueId();
  /** Apart from the id, so that picking a row leaves the other rows in place. */
  const [query, setQuery] = createSignal("");

  const models = createMemo(() => {
    const listing = props.draft.listing();
    return listing.state === "listed" ? listing.models : undefined;
  });
  const matches = createMemo(() => {
    const words = props.draft.modelId() ? query().toLowerCase().split(/\s+/) : [];
    return models()?.filter(({ id }) => words.every((word) => id.toLowerCase().includes(word))) ?? [];
  });

  const failure = () => {
    const listing = props.draft.listing();
    return listing.state === "failed" ? listing.failure : undefined;
  };
  const status = () => {
    const listed = models();
    if (props.draft.listing().state === "asking") return t`Asking the endpoint for its models…`;
    if (props.draft.listing().state === "wants-key")
      return t`The endpoint wants a key. Enter it to list the models.`;
    if (!listed) return t`Type an id, or list the endpoint's models.`;
    if (listed.length === 0) return t`The endpoint answers, but lists no model. Type an id.`;
    if (matches().length === 0) return t`No listed model matches. The id is sent as you typed it.`;
    return t`Showing ${Math.min(matches().length, MOST_ROWS)} of ${listed.length}. Type to filter.`;
  };

  return (
    <div class="stack tight">
      <Field label={t`Model id`}>
        <div class="row">
          <input
            class="mono"
            required
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            value={props.draft.modelId()}
            onInput={({ currentTarget: { value } }) => {
              props.draft.changeModelId(value);
              setQuery(value);
            }}
          />
          <Button icon={RefreshCw} disabled={!props.draft.origin()} onClick={() => void props.draft.list()}>
            {t`List models`}
          </Button>
        </div>
      </Field>
      <div class="model-results">
        <Show
          when={failure()}
          fallback={
            <p class="hint" role="status">
              {status()}
            </p>
          }
        >
          {(shown) => <FailureView failure={shown()} />}
        </Show>
        <Show when={matches().length > 0}>
          <div class="choice-list" role="radiogroup" aria-label={t`Listed models`}>
            <For each={matches().slice(0, MOST_ROWS)}>
              {(model) => (
                <label class="choice-row">
                  <input
                    type="radio"
                    name={group}
                    checked={model.id === props.draft.modelId()}
                    onChange={() => props.draft.changeModelId(model.id)}
                  />
                  <span class="mono grow truncate" title={model.id}>
                    {model.id}
                  </span>
                  <span
                    class="muted small numeric"
                    title={t`Context in tokens, and dollars for a million tokens in and out`}
                  >
                    {factsOf(model)}
                  </span>
                </label>
              )}
            </For>
          </div>
        </Show>
      </div>
    </div>
  );
}

function factsOf({ contextLimit, prices }: ListedModel): string {
  return [
    contextLimit && formatCompact(contextLimit),
    prices && `${formatCost(prices.input)} / ${formatCost(prices.output)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
