import type { Sampling } from "../../agent/settings.ts";
import { t } from "../i18n/index.ts";
import { JsonField, NumberField } from "../kit/entry-fields.tsx";
import { changeSettings, settings } from "../state/conversation.ts";
import { Section } from "./section.tsx";

const sampling = () => settings().sampling;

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
          onChange={(temperature) => change({ temperature })}
        />
        <NumberField
          label={t`Top-p`}
          min={0}
          max={1}
          value={sampling().topP}
          onChange={(topP) => change({ topP })}
        />
        <NumberField
          label={t`Token limit`}
          whole
          min={1}
          value={sampling().maxTokens}
          onChange={(maxTokens) => change({ maxTokens })}
        />
        <NumberField label={t`Seed`} whole value={sampling().seed} onChange={(seed) => change({ seed })} />
      </div>
      <JsonField
        label={t`Extra request JSON`}
        hint={t`Merged into the request last; null takes a field out. It is part of exports, so put no key here.`}
        placeholder='{"reasoning_effort": "low"}'
        value={sampling().extraBody}
        onChange={(extraBody) => change({ extraBody })}
      />
    </Section>
  );
}
