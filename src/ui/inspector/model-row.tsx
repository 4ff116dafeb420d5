import type { JSX } from "@solidjs/web";
import { createMemo, createSignal, lazy, Show } from "solid-js";
import type { ModelChoice } from "../../agent/settings.ts";
import { modelName } from "../chat/names.ts";
import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";

const ModelPicker = lazy(() => import("../models/model-picker.tsx"));

/** A model's name, and the way to choose another. */
export function ModelRow(props: {
  model?: ModelChoice;
  /** In place of the model's own. */
  name?: string;
  /** The button's label. */
  action?: string;
  open?: boolean;
  onChoose: (model: ModelChoice) => void;
  children?: JSX.Element;
}) {
  const opens = createMemo(() => props.open === true);
  const [open, setOpen] = createSignal(() => opens());
  const name = () => props.name ?? (props.model ? modelName(props.model) : t`No model`);
  return (
    <div class="card stack">
      <div class="row">
        <strong class="grow truncate">{name()}</strong>
        <Button small aria-expanded={open() ? "true" : "false"} onClick={() => setOpen(!open())}>
          {props.action ?? t`Use another model`}
        </Button>
      </div>
      {props.children}
      <Show when={open()}>
        <Boundary>
          <ModelPicker
            value={props.model}
            onChoose={(model: ModelChoice) => {
              props.onChoose(model);
              setOpen(false);
            }}
          />
        </Boundary>
      </Show>
    </div>
  );
}
