import type { ModelFacts } from "../../agent/model.ts";
import type { Prices } from "../../agent/settings.ts";
import { t } from "../i18n/index.ts";
import { NumberField } from "../kit/entry-fields.tsx";
import { formatCount } from "../kit/format.ts";
import { changeSettings, settings } from "../state/conversation.ts";
import { conversationDraft } from "../state/conversation-draft.ts";
import { Section } from "./section.tsx";
import { withPrice } from "./with-price.ts";

export function LimitsSection(props: { facts?: ModelFacts }) {
  const known = () => props.facts?.contextLimit;
  return (
    <Section title={t`Limits`}>
      <div class="settings-grid three">
        <NumberField
          label={t`Context limit`}
          placeholder={known() ? formatCount(known() ?? 0) : t`Unknown`}
          whole
          min={1}
          value={settings().contextLimit}
          draft={conversationDraft("setting", "contextLimit")}
          onChange={(contextLimit) => void changeSettings({ contextLimit })}
        />
        <NumberField
          label={t`Max iterations`}
          placeholder="25"
          whole
          min={1}
          value={settings().maxIterations}
          draft={conversationDraft("setting", "maxIterations")}
          onChange={(maxIterations) => void changeSettings({ maxIterations })}
        />
        <NumberField
          label={t`Result length`}
          placeholder={t`Automatic`}
          whole
          min={1}
          value={settings().resultLimit}
          draft={conversationDraft("setting", "resultLimit")}
          onChange={(resultLimit) => void changeSettings({ resultLimit })}
        />
      </div>
      <p class="hint">
        {t`Tokens that the model can hold, requests in one run, and characters of a tool result that the model gets. Near the context limit, old turns are compacted.`}
      </p>
    </Section>
  );
}

export function PricesSection(props: { facts?: ModelFacts }) {
  const listed = () => props.facts?.prices;
  return (
    <Section title={t`Prices`}>
      <div class="settings-grid">
        <PriceField label={t`Input price`} kind="input" listed={listed()} />
        <PriceField label={t`Output price`} kind="output" listed={listed()} />
        <PriceField label={t`Cached price`} kind="cachedInput" listed={listed()} />
        <PriceField label={t`Cache-write price`} kind="cacheWrite" listed={listed()} />
      </div>
      <p class="hint">{t`US dollars for a million tokens. A cost needs both the input and the output price. One that the endpoint reports comes first.`}</p>
    </Section>
  );
}

function PriceField(props: { label: string; kind: keyof Prices; listed?: Prices }) {
  return (
    <NumberField
      label={props.label}
      placeholder={String(props.listed?.[props.kind] ?? t`Unknown`)}
      min={0}
      value={settings().prices?.[props.kind]}
      draft={conversationDraft("price", props.kind)}
      onChange={(price) => void changeSettings({ prices: withPrice(settings().prices, props.kind, price) })}
    />
  );
}
