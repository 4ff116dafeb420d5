import { Show } from "solid-js";
import type { ToolDefinition } from "../../agent/tool.ts";
import type { Variant } from "../../evals/run-trial.ts";
import { callsInText } from "../../protocols/catalogue.ts";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { NumberField } from "../kit/entry-fields.tsx";
import { TextArea } from "../kit/field.tsx";
import { createQuery } from "../kit/query.ts";
import { Toggle } from "../kit/toggle.tsx";
import { ApiField } from "../models/api-field.tsx";
import { WordingFields } from "./wording-fields.tsx";

export function VariantOptions(props: {
  variant: Variant;
  tools: ToolDefinition[];
  onChange: (changes: Partial<Variant>) => void;
}) {
  const template = createQuery(
    () => props.variant.dialect,
    (dialect) => worker.settings.defaultXmlTemplate(dialect),
  );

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
      <WordingFields
        tools={props.tools}
        value={props.variant.tools ?? {}}
        onChange={(tools) => props.onChange({ tools })}
      />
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
