import { Plus, X } from "lucide";
import { For, Show } from "solid-js";
import type { CallFormat, ModelChoice } from "../../agent/settings.ts";
import type { ToolDefinition } from "../../agent/tool.ts";
import type { Variant } from "../../evals/run-trial.ts";
import { templateSetAside, withFormat } from "../chat/choose-format.ts";
import { FormatSelect } from "../chat/format-select.tsx";
import { t } from "../i18n/index.ts";
import { Button, IconButton } from "../kit/button.tsx";
import { DiscardButton } from "../kit/discard-button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { type Draft } from "../kit/draft.ts";
import { toast } from "../kit/toast.ts";
import { ModelButton } from "../models/model-button.tsx";
import { VariantOptions } from "./variant-options.tsx";
import "./variants.css";
import { labelOf, letterOf, MAX_VARIANTS } from "./variants.ts";

export function VariantList(props: {
  variants: Variant[];
  onChange: (variants: Variant[]) => void;
  tools: ToolDefinition[];
  least: number;
  /** Where edited variants are kept. Without them, the variants follow the conversation's settings. */
  draft: Draft<Variant[]>;
}) {
  const change = (index: number, changes: Partial<Variant>) =>
    props.onChange(props.variants.with(index, { ...props.variants[index]!, ...changes }));

  /** Variants that have no model yet get it too. */
  const chooseModel = (index: number, model: ModelChoice) =>
    props.onChange(props.variants.map((it, at) => (at === index || !it.model ? { ...it, model } : it)));

  function changeFormat(index: number, format: CallFormat): void {
    const { variants: before, onChange } = props;
    const changes = withFormat(before[index]!, format);
    change(index, changes);
    if (changes.xmlTemplate !== before[index]!.xmlTemplate)
      toast(templateSetAside(), { label: t`Undo`, run: () => onChange(before) });
  }

  return (
    <div class="stack">
      <div class="variant-grid">
        <For each={props.variants} keyed={false}>
          {(variant, index) => (
            <div class="variant card stack snug" role="group" aria-label={t`Variant ${letterOf(index)}`}>
              <div class="variant-head row">
                <strong class="grow truncate">{labelOf(props.variants, index)}</strong>
                <Show when={props.variants.length > props.least}>
                  <IconButton
                    small
                    icon={X}
                    label={t`Remove the variant`}
                    onClick={() => props.onChange(props.variants.toSpliced(index, 1))}
                  />
                </Show>
              </div>
              <div class="row wrap">
                <ModelButton
                  class="grow"
                  model={variant().model}
                  onChoose={(model) => chooseModel(index, model)}
                />
                <FormatSelect
                  class="grow"
                  label={t`Protocol`}
                  value={variant()}
                  onChange={(format) => changeFormat(index, format)}
                />
              </div>
              <Disclosure class="small" summary={t`Prompt, wording and sampling`}>
                <VariantOptions
                  variant={variant()}
                  tools={props.tools}
                  onChange={(changes) => change(index, changes)}
                />
              </Disclosure>
            </div>
          )}
        </For>
      </div>
      <div class="row">
        <Show when={props.variants.length < MAX_VARIANTS}>
          <Button
            small
            variant="ghost"
            repeats
            icon={Plus}
            onClick={() => props.onChange([...props.variants, props.variants.at(-1)!])}
          >{t`Add a variant`}</Button>
        </Show>
        <DiscardButton small draft={props.draft} />
      </div>
    </div>
  );
}
