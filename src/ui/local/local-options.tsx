import { For, Show } from "solid-js";
import type { ModelChoice } from "../../agent/settings.ts";
import type { LocalChoice } from "../../models/local/local-choice.ts";
import { t } from "../i18n/index.ts";
import { Field } from "../kit/field.tsx";
import { formatCount } from "../kit/format.ts";
import { Toggle } from "../kit/toggle.tsx";
import { asLocal, countComplete, createDescription, createLocalModels } from "./local-models.ts";

const CONTEXT_SIZES = [1024, 2048, 4096, 8192, 16_384, 32_768];

export default function LocalOptions(props: { value: ModelChoice; onChange(choice: ModelChoice): void }) {
  const models = createLocalModels();
  const description = createDescription(
    () => props.value,
    () => countComplete(models()),
  );
  const contextSize = () => asLocal(props.value)?.contextSize ?? description()?.defaultContext;
  const sizes = () => [...new Set([...CONTEXT_SIZES, contextSize() ?? []].flat())].sort((a, b) => a - b);

  function change(options: Pick<LocalChoice, "contextSize" | "thinking">): void {
    const choice = asLocal(props.value);
    if (choice) props.onChange({ ...choice, ...options });
  }

  return (
    <Show when={description()}>
      <div class="stack">
        <Field
          label={t`Context size`}
          hint={t`A larger context needs more memory. The model is loaded again for the next request.`}
        >
          <select onChange={(event) => change({ contextSize: Number(event.currentTarget.value) })}>
            <For each={sizes()}>
              {(size) => (
                <option value={size} selected={size === contextSize()}>
                  {t`${formatCount(size)} tokens`}
                </option>
              )}
            </For>
          </select>
        </Field>
        <Show when={description()?.canThink}>
          <Toggle
            label={t`Think before answering`}
            hint={t`Better on hard requests, but slower, and it fills the context.`}
            checked={asLocal(props.value)?.thinking ?? false}
            onChange={(thinking) => change({ thinking })}
          />
        </Show>
      </div>
    </Show>
  );
}
