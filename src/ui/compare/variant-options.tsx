import { createSignal, For, Show } from "solid-js";
import type { Variant } from "../../evals/run-trial.ts";
import { callsInText } from "../../protocols/catalogue.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { NumberField } from "../kit/entry-fields.tsx";
import { Field, TextArea } from "../kit/field.tsx";
import { createQuery } from "../kit/query.ts";
import { Toggle } from "../kit/toggle.tsx";
import { ApiField } from "../models/api-field.tsx";

export interface ToolWording {
  key: string;
  /** What models call it, where that is not its key. */
  label?: string;
  description: string;
}

export function VariantOptions(props: {
  variant: Variant;
  tools: ToolWording[];
  onChange: (changes: Partial<Variant>) => void;
}) {
  const [chosenKey, setChosenKey] = createSignal<string>();
  const tool = () => props.tools.find(({ key }) => key === chosenKey()) ?? props.tools[0];
  const template = createQuery(
    () => props.variant.dialect,
    (dialect) => worker.settings.defaultXmlTemplate(dialect),
  );

  function reword({ key, description: own }: ToolWording, text: string) {
    const { tools = {} } = props.variant;
    props.onChange({
      tools: { ...tools, [key]: { ...tools[key], description: text === own ? undefined : text } },
    });
  }

  return (
    <div class="stack">
      <Show when={props.variant.model?.kind === "endpoint" && props.variant.model}>
        {(model) => (
          <ApiField value={model().api} onChange={(api) => props.onChange({ model: { ...model(), api } })} />
        )}
      </Show>
      <TextArea
        label={t`System prompt`}
        rows="3"
        value={props.variant.systemPrompt ?? ""}
        onText={(systemPrompt) => props.onChange({ systemPrompt })}
      />
      <Show when={callsInText(props.variant)}>
        <TextArea
          label={t`Protocol instructions`}
          class="mono"
          rows="4"
          value={props.variant.xmlTemplate ?? template() ?? ""}
          onText={(text) => props.onChange({ xmlTemplate: text === template() ? undefined : text })}
        />
      </Show>
      <Show when={tool()}>
        {(shown) => (
          <div class="stack tight">
            <Field label={t`Tool to reword`}>
              <select class="mono" onChange={(event) => setChosenKey(event.currentTarget.value)}>
                <For each={props.tools}>
                  {({ key, label = key }) => (
                    <option value={key} selected={key === shown().key}>
                      {label}
                    </option>
                  )}
                </For>
              </select>
            </Field>
            <textarea
              rows="3"
              aria-label={t`Its description`}
              value={props.variant.tools?.[shown().key]?.description ?? shown().description}
              onInput={(event) => reword(shown(), event.currentTarget.value)}
            />
          </div>
        )}
      </Show>
      <div class="row variant-numbers">
        <NumberField
          label={t`Temperature`}
          min={0}
          max={2}
          value={props.variant.sampling?.temperature}
          onChange={(temperature) => props.onChange({ sampling: { ...props.variant.sampling, temperature } })}
        />
        <NumberField
          label={t`Token limit`}
          whole
          min={1}
          max={1_000_000}
          value={props.variant.sampling?.maxTokens}
          onChange={(maxTokens) => props.onChange({ sampling: { ...props.variant.sampling, maxTokens } })}
        />
      </div>
      <Toggle
        label={t`Strict`}
        checked={props.variant.strict ?? false}
        onChange={(strict) => props.onChange({ strict })}
      />
      <Toggle
        label={t`Constrain calls`}
        checked={props.variant.constrainCalls ?? true}
        onChange={(constrainCalls) => props.onChange({ constrainCalls })}
      />
    </div>
  );
}
