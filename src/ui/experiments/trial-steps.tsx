import { Check, PencilLine, TriangleAlert, X } from "lucide";
import { For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { ExperimentView, Step, TrialView } from "../../worker/experiments/views.ts";
import { t, translate } from "../i18n/index.ts";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatCompact, formatCount } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { reportFailure } from "../kit/toast.ts";
import { openPanel } from "../state/layout.ts";
import { showConversation } from "../state/navigate.ts";

const LOOKS = {
  hit: { icon: Check, tone: "success" },
  miss: { icon: X, tone: "danger" },
  error: { icon: TriangleAlert, tone: "warning" },
  writing: { icon: PencilLine, tone: "neutral" },
};

/** All that was tried, in order. Each trial opens in the inspector. */
export function TrialSteps(props: { view: ExperimentView }) {
  const tokens = () => formatCompact(props.view.spent.inputTokens + props.view.spent.outputTokens);
  const tally = ({ trials }: Step) =>
    trials[0]?.isForWriter
      ? ""
      : `${trials.filter(({ outcome }) => outcome === "hit").length} / ${trials.length}`;

  async function open(index: number) {
    showConversation(await worker.experiments.openTrial(props.view.id, index));
    openPanel("inspector");
  }

  return (
    <Show when={props.view.steps.length > 0}>
      <Disclosure
        summary={t`What was tried: ${formatCount(props.view.spent.requests)} requests, ${tokens()} tokens`}
      >
        <ol class="plain-list stack snug">
          <For each={props.view.steps} keyed={false}>
            {(step) => (
              <li>
                <div class="row">
                  <span class="grow step-name">{translate(step().name)}</span>
                  <span class="muted numeric step-tally">{tally(step())}</span>
                </div>
                <For each={step().trials} keyed={false}>
                  {(trial) => (
                    <TrialButton
                      trial={trial()}
                      onOpen={() => void open(trial().index).catch(reportFailure)}
                    />
                  )}
                </For>
              </li>
            )}
          </For>
        </ol>
      </Disclosure>
    </Show>
  );
}

function TrialButton(props: { trial: TrialView; onOpen: () => void }) {
  const look = () =>
    LOOKS[props.trial.isForWriter && props.trial.outcome !== "error" ? "writing" : props.trial.outcome];
  const label = () => {
    const { index, called, outcome } = props.trial;
    return t`Trial ${index + 1}: ${outcome === "error" ? t`Endpoint error` : called.join(", ") || t`No call`}`;
  };
  return (
    <button
      type="button"
      class="trial"
      data-tone={look().tone}
      aria-label={label()}
      title={label()}
      onClick={() => props.onOpen()}
    >
      <Icon icon={look().icon} size={13} />
    </button>
  );
}
