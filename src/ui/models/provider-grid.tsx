import { createUniqueId, For } from "solid-js";
import type { Preset } from "../../models/endpoint/presets.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import type { EndpointDraft } from "./endpoint-draft.ts";

/** Buttons and not radios: arrowing through radios would send a request to each local server on the way. */
export function ProviderGrid(props: { draft: EndpointDraft }) {
  const among = (local: boolean) =>
    props.draft.presets().filter((preset) => (preset.local ?? false) === local);
  return (
    <div class="providers">
      <ProviderGroup label={t`Hosted`} presets={among(false)} draft={props.draft} />
      <ProviderGroup label={t`On your machine`} presets={among(true)} draft={props.draft} />
    </div>
  );
}

function ProviderGroup(props: { label: string; presets: Preset[]; draft: EndpointDraft }) {
  const id = createUniqueId();
  return (
    <div class="provider-group" role="group" aria-labelledby={id}>
      <span id={id} class="eyebrow">
        {props.label}
      </span>
      <For each={props.presets}>
        {(preset) => (
          <Button
            aria-pressed={props.draft.preset() === preset ? "true" : "false"}
            onClick={() => props.draft.choosePreset(preset)}
          >
            {preset.label}
          </Button>
        )}
      </For>
    </div>
  );
}
