import { ChevronDown } from "lucide";
import { createSignal, lazy, Show } from "solid-js";
import type { ModelChoice } from "../../agent/settings.ts";
import { modelName } from "../chat/names.ts";
import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { Icon } from "../kit/icon.tsx";
import "./model-button.css";

const ModelPicker = lazy(() => import("./model-picker.tsx"));

/** A model's name, which opens the dialog to choose another. */
export function ModelButton(props: {
  model?: ModelChoice;
  class?: string;
  onChoose: (model: ModelChoice) => void;
}) {
  const [isChoosing, setChoosing] = createSignal(false);
  return (
    <>
      <Button
        class={["model-choice", props.class]}
        variant={props.model ? undefined : "primary"}
        title={t`Choose a model`}
        onClick={() => setChoosing(true)}
      >
        <span class="truncate">{props.model ? modelName(props.model) : t`Choose a model`}</span>
        <Icon icon={ChevronDown} size={14} />
      </Button>
      <Show when={isChoosing()}>
        <Dialog wide title={t`Choose a model`} onClose={() => setChoosing(false)}>
          <Boundary>
            <ModelPicker
              value={props.model}
              onChoose={(model) => {
                props.onChoose(model);
                setChoosing(false);
              }}
            />
          </Boundary>
        </Dialog>
      </Show>
    </>
  );
}
