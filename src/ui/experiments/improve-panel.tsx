import { createMemo, createSignal, Show } from "solid-js";
import type { ModelChoice } from "../../agent/settings.ts";
import type { Variant } from "../../evals/run-trial.ts";
import { worker } from "../../worker/client.ts";
import type { SuiteEntry } from "../../worker/evals/suite-store.ts";
import type { Wish } from "../../worker/experiments/tasks.ts";
import { withFormat } from "../chat/choose-format.ts";
import { FormatSelect } from "../chat/format-select.tsx";
import { bothProtocols } from "../compare/variants.ts";
import { refresh, setTab, variantToImprove } from "../evals/state.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { draftOf } from "../kit/draft.ts";
import { ModelButton } from "../models/model-button.tsx";
import { settings } from "../state/conversation.ts";
import { BudgetForm } from "./budget-form.tsx";
import { ExperimentFrame } from "./experiment-frame.tsx";
import { ImprovementView } from "./improvement-view.tsx";
import { createExperiments } from "./state.ts";

const chosenWriter = draftOf<ModelChoice>(["evaluation", "writing model"]);

export function ImprovePanel(props: { entry: SuiteEntry }) {
  const all = createExperiments(() => "suites");
  const latestId = createMemo(() => all()?.find(({ suiteId }) => suiteId === props.entry.id)?.id);
  // A choice among them holds until there is a newer one.
  const [chosenId, setChosenId] = createSignal(() => latestId());
  const shownId = () => (all()?.find(({ id }) => id === chosenId()) ?? all()?.[0])?.id;
  return (
    <Show when={all()}>
      <div class="stack improve-panel">
        <Show when={latestId()} keyed fallback={<ImproveForm entry={props.entry} />}>
          {(_id) => (
            <Disclosure summary={t`Search again`}>
              <ImproveForm entry={props.entry} />
            </Disclosure>
          )}
        </Show>
        <Show when={shownId()} keyed>
          {(id) => (
            <ExperimentFrame id={id} heading={t`A better wording`} all={all() ?? []} onChoose={setChosenId}>
              {(view) => (
                <Show when={view().improvement}>{(found) => <ImprovementView improvement={found()} />}</Show>
              )}
            </ExperimentFrame>
          )}
        </Show>
      </div>
    </Show>
  );
}

function ImproveForm(props: { entry: SuiteEntry }) {
  // The chat's prompt and tool settings are about the chat's tools, and a case brings its own.
  const variant = createMemo(
    (): Variant =>
      variantToImprove.value() ?? bothProtocols({ ...settings(), systemPrompt: "", tools: {} })[0]!,
  );
  const writer = () => chosenWriter.value() ?? variant().model;
  const wish = createMemo((): Wish & { size: number } => ({
    kind: "improve",
    suiteId: props.entry.id,
    size: props.entry.size,
    variant: variant(),
    writer: writer(),
  }));
  const change = (changes: Partial<Variant>) => variantToImprove.set({ ...variant(), ...changes });

  async function start(cap: number) {
    // Opening a trial changes the open conversation, whose settings the variant would follow.
    change({});
    await worker.experiments.start(wish(), cap);
    refresh();
  }

  return (
    <div class="stack">
      <p class="muted">{t`A model reads the failures in half of the cases and rewrites the descriptions involved. The best candidate is judged once on the other half. Nothing changes until you apply it.`}</p>
      <p class="muted">{t`To show a gain, at least six held-out cases have to fail now. That takes about twelve failing cases in all.`}</p>
      <div class="improve-models">
        <div class="card stack snug" role="group" aria-label={t`Model under test`}>
          <strong>{t`Model under test`}</strong>
          <ModelButton model={variant().model} onChoose={(model) => change({ model })} />
          <FormatSelect
            label={t`Protocol`}
            value={variant()}
            onChange={(format) => change(withFormat(variant(), format))}
          />
        </div>
        <div class="card stack snug" role="group" aria-label={t`Model that writes`}>
          <strong>{t`Model that writes`}</strong>
          <ModelButton model={writer()} onChoose={chosenWriter.set} />
          <p class="hint">{t`It is asked only a few times, so use the best one that you have.`}</p>
        </div>
      </div>
      <BudgetForm wish={wish()} budgetOf={worker.experiments.budget} action={t`Start`} onStart={start}>
        <Button small onClick={() => setTab("cases")}>{t`Add cases`}</Button>
      </BudgetForm>
    </div>
  );
}
