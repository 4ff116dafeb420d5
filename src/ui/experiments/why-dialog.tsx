import { createMemo, createSignal } from "solid-js";
import type { ModelChoice } from "../../agent/settings.ts";
import { worker } from "../../worker/client.ts";
import type { Wish } from "../../worker/experiments/tasks.ts";
import type { Place } from "../../worker/inspector/views.ts";
import { refresh } from "../evals/state.ts";
import { t } from "../i18n/index.ts";
import { ModelRow } from "../inspector/model-row.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { createQuery } from "../kit/query.ts";
import { BudgetForm } from "./budget-form.tsx";

/** Says what Why will do and the most that it will spend, and starts it. */
export default function WhyDialog(props: { place: Place; expected: string; onClose: () => void }) {
  const [chosen, setChosen] = createSignal<ModelChoice>();
  const wish = createMemo((): Wish => {
    const { conversationId, messageId } = props.place;
    return { kind: "why", conversationId, messageId, expected: props.expected, model: chosen() };
  });
  const model = createQuery(wish, worker.experiments.model, { quiet: true });

  async function start(cap: number) {
    await worker.experiments.start(wish(), cap);
    refresh();
    props.onClose();
  }

  return (
    <Dialog title={t`Why was ${props.expected} not called?`} onClose={props.onClose}>
      <div class="stack">
        <p>{t`The request is sent again with tools, sentences and messages left out, until the call comes back. A cause is named only once fresh samples have confirmed it.`}</p>
        <ModelRow model={model()} onChoose={setChosen} />
        <BudgetForm wish={wish()} budgetOf={worker.experiments.budget} action={t`Start`} onStart={start} />
      </div>
    </Dialog>
  );
}
