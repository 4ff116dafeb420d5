import { For } from "solid-js";
import type { ReasoningEffort, Sampling } from "../../agent/settings.ts";
import { t } from "../i18n/index.ts";
import { JsonField, NumberField } from "../kit/entry-fields.tsx";
import { Field } from "../kit/field.tsx";
import { changeSettings, settings } from "../state/conversation.ts";
import { conversationDraft } from "../state/conversation-draft.ts";
import { Section } from "./section.tsx";

const EFFORTS: ReasoningEffort[] = ["none", "minimal", "low", "medium", "high", "xhigh", "max"];

const sampling = () => settings().sampling;

/** Of the APIs, only the default has a seed. */
function takesSeed(): boolean {
  const { model } = settings();
  return model?.kind !== "endpoint" || model.api === undefined;
}

function change(part: Sampling): void {
  const set = Object.entries({ ...sampling(), ...part }).filter(([, value]) => value !== undefined);
  void changeSettings({ sampling: Object.fromEntries(set) });
}

export function SamplingSection() {
  return (
    <Section title={t`Sampling`}>
      <div class="settings-grid">
        <NumberField
          label={t`Temperature`}
          min={0}
          value={sampling().temperature}
          draft={conversationDraft("setting", "temperature")}
          onChange={(temperature) => change({ temperature })}
        />
        <NumberField
          label={t`Top-p`}
          min={0}
          max={1}
          value={sampling().topP}
          draft={conversationDraft("setting", "topP")}
          onChange={(topP) => change({ topP })}
        />
        <NumberField
          label={t`Token limit`}
          whole
          min={1}
          value={sampling().maxTokens}
          draft={conversationDraft("setting", "maxTokens")}
          onChange={(maxTokens) => change({ maxTokens })}
        />
        <NumberField
          label={t`Seed`}
          placeholder={takesSeed() ? undefined : t`Not in this API`}
          whole
          value={sampling().seed}
          draft={conversationDraft("setting", "seed")}
          onChange={(seed) => change({ seed })}
        />
      </div>
      <Field label={t`Reasoning effort`}>
        <select
          onChange={(event) => change({ reasoningEffort: EFFORTS[event.currentTarget.selectedIndex - 1] })}
        >
          <option selected={!sampling().reasoningEffort}>{t`The model's default`}</option>
          <For each={EFFORTS}>
            {(effort) => <option selected={effort === sampling().reasoningEffort}>{effort}</option>}
          </For>
        </select>
      </Field>
      <JsonField
        label={t`Extra request JSON`}
        hint={t`Merged into the request last; null takes a field out. It is part of exports, so put no key here.`}
        placeholder='{"top_k": 40}'
        value={sampling().extraBody}
        draft={conversationDraft("setting", "extraBody")}
        onChange={(extraBody) => change({ extraBody })}
      />
    </Section>
  );
}
