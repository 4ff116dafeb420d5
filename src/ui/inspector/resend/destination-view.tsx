import { ShieldQuestionMark } from "lucide";
import { For, Show } from "solid-js";
import type { Settings } from "../../../agent/settings.ts";
import type { ResendPreview } from "../../../worker/inspector/resend/views.ts";
import { modelName, modelPlace } from "../../chat/names.ts";
import { t } from "../../i18n/index.ts";
import { Button } from "../../kit/button.tsx";
import { Callout } from "../../kit/callout.tsx";
import { Segmented } from "../../kit/segmented.tsx";
import { ModelRow } from "../model-row.tsx";

/** Where the request goes, with the ways to send it elsewhere. */
export function DestinationView(props: {
  preview: ResendPreview;
  isEditing: boolean;
  onChange: (change: Partial<Settings>) => void;
}) {
  return (
    <>
      <ModelRow
        model={props.preview.model}
        name={props.preview.endpoint?.modelId}
        action={t`Change the model or key`}
        open={!props.preview.model}
        onChoose={(model) => props.onChange({ model })}
      >
        <Show when={props.preview.endpoint}>
          {(endpoint) => (
            <div class="resend-address mono">
              <p>POST {endpoint().url}</p>
              <For each={Object.entries(endpoint().headers)}>
                {([name, value]) => (
                  <p class="muted">
                    {name}: {value}
                  </p>
                )}
              </For>
            </div>
          )}
        </Show>
        <Show when={props.preview.endpoint?.hasKey === false}>
          <p class="hint">{t`This browser has no key for this address, so none is sent.`}</p>
        </Show>
        <Show when={props.isEditing && props.preview.model && !props.preview.endpoint}>
          <p class="hint">{t`This model takes no JSON. It gets the messages, tools and sampling values of the text, and no other field.`}</p>
        </Show>
        <Show when={props.preview.apis}>
          {(apis) => (
            <div class="row wrap">
              <Segmented
                label={t`API to send through`}
                value={props.preview.endpoint?.api}
                options={apis().map(({ name, label }, at) => ({
                  value: name,
                  label: at === 0 ? t`${label}, as recorded` : label,
                }))}
                onChange={(name) => props.onChange({ convertsApi: name !== apis()[0]?.name || undefined })}
              />
            </div>
          )}
        </Show>
        <Show when={props.preview.recordedModel}>
          {(model) => (
            <div class="row">
              <Button small onClick={() => props.onChange({ model: model(), convertsApi: undefined })}>
                <span class="truncate">{t`Use the recorded model: ${[modelName(model()), modelPlace(model())].filter(Boolean).join(" · ")}`}</span>
              </Button>
            </div>
          )}
        </Show>
      </ModelRow>
      <Show when={props.preview.endpoint?.isAccepted === false}>
        <Callout tone="accent" icon={ShieldQuestionMark}>
          <p>{t`This browser has not used this address. Go on only if you trust it with this request.`}</p>
        </Callout>
      </Show>
    </>
  );
}
