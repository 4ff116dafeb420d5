import type { JSX } from "@solidjs/web";
import { Trash2 } from "lucide";
import { createSignal, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { StoredExperiment } from "../../worker/experiments/experiment-store.ts";
import type { ExperimentView } from "../../worker/experiments/views.ts";
import { refresh } from "../evals/state.ts";
import { t } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Button, IconButton } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { ExperimentProgress } from "./experiment-progress.tsx";
import { createExperiment, experimentName } from "./state.ts";
import { TrialSteps } from "./trial-steps.tsx";
import "../evals/evals.css";
import "./experiments.css";

/** What every experiment shows around its answer: the choice among its like, its progress and its trials. */
export function ExperimentFrame(props: {
  id: string;
  heading: string;
  all: StoredExperiment[];
  onChoose: (id: string) => void;
  children: (view: () => ExperimentView) => JSX.Element;
}) {
  const [isDeleting, setDeleting] = createSignal(false);
  const view = createExperiment(() => props.id);
  return (
    <section class="card stack" aria-label={props.heading}>
      <div class="row">
        <h3 class="grow">{props.heading}</h3>
        <IconButton small icon={Trash2} label={t`Delete the experiment`} onClick={() => setDeleting(true)} />
      </div>
      <select
        aria-label={t`Shown experiment`}
        onChange={(event) => props.onChoose(event.currentTarget.value)}
      >
        <For each={props.all} keyed={(it) => it.id}>
          {(it) => (
            <option value={it().id} selected={it().id === props.id}>
              {experimentName(it())}
            </option>
          )}
        </For>
      </select>
      <Answer to={view}>
        {(shown) => (
          <>
            {props.children(shown)}
            <ExperimentProgress view={shown()} />
            <TrialSteps view={shown()} />
          </>
        )}
      </Answer>
      <Show when={isDeleting()}>
        <Dialog
          title={t`Delete the experiment`}
          onClose={() => setDeleting(false)}
          footer={
            <Button
              variant="danger"
              onClick={() => worker.experiments.remove(props.id).then(refresh)}
            >{t`Delete`}</Button>
          }
        >
          <p>{t`Its results and recorded requests will be gone for good.`}</p>
        </Dialog>
      </Show>
    </section>
  );
}
