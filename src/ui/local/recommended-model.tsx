import { Download } from "lucide";
import { Show } from "solid-js";
import type { LocalChoice } from "../../models/local/local-choice.ts";
import type { Recommendation } from "../../models/local/recommend.ts";
import type { StoredModelEntry } from "../../worker/local/stored-models.ts";
import { t } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatBytes } from "../kit/format.ts";
import { createAction } from "./action.ts";
import { createDescription } from "./local-models.ts";

export function RecommendedModel(props: {
  model: Recommendation;
  storedModels: StoredModelEntry[];
  onGet(choice: LocalChoice): Promise<void>;
}) {
  const action = createAction();
  const description = createDescription(() => props.model.choice);
  const isStored = () =>
    props.storedModels.some(({ key, complete }) => complete && key === description()?.key);
  const facts = () => {
    const { downloadBytes, gpuBytes } = props.model;
    return [
      downloadBytes && t`about ${formatBytes(downloadBytes)} to download`,
      gpuBytes ? t`${formatBytes(gpuBytes)} of GPU memory` : t`runs slowly, on the CPU`,
    ];
  };
  const get = () => {
    const { choice } = props.model;
    const { onGet } = props;
    action.run(() => onGet(choice));
  };
  return (
    <section class="card stack" aria-label={t`Recommended`}>
      <div class="row wrap">
        <div class="local-lead">
          <h3 class="row">
            {props.model.name}
            <Badge tone="accent">{t`Recommended`}</Badge>
          </h3>
          <p class="small muted">{facts().filter(Boolean).join(" · ")}</p>
          <p class="mono muted truncate">{props.model.choice.modelId}</p>
        </div>
        <Button variant="primary" icon={isStored() ? undefined : Download} busy={action.busy()} onClick={get}>
          {isStored() ? t`Use this model` : t`Download and use`}
        </Button>
      </div>
      <Show when={action.failure()}>{(failure) => <FailureView failure={failure()} />}</Show>
    </section>
  );
}
