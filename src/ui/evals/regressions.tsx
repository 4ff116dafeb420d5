import { createSignal, For, Show } from "solid-js";
import { worker } from "../../worker/client.ts";
import type { StoredRun } from "../../worker/evals/run-store.ts";
import { t, translate } from "../i18n/index.ts";
import { Badge } from "../kit/badge.tsx";
import { Field } from "../kit/field.tsx";
import { createQuery } from "../kit/query.ts";
import { runName } from "./names.ts";

export function Regressions(props: { runId: string; earlier: StoredRun[] }) {
  const [chosen, setChosen] = createSignal<string>();
  const changes = createQuery(
    () => [props.runId, chosen() ?? props.earlier[0]?.id ?? props.runId] as const,
    (ids) => worker.evals.changes(...ids),
  );
  return (
    <section class="card stack" aria-label={t`Against an earlier run`}>
      <Field label={t`Against an earlier run`}>
        <select class="run-choice" onChange={(event) => setChosen(event.currentTarget.value)}>
          <For each={props.earlier} keyed={(run) => run.id}>
            {(run) => <option value={run().id}>{runName(run())}</option>}
          </For>
        </select>
      </Field>
      <For each={changes()} keyed={false}>
        {(change) => (
          <div class="stack tight">
            <strong>
              {change().label === change().earlierLabel
                ? change().label
                : `${change().earlierLabel} → ${change().label}`}
            </strong>
            <p class="muted">{translate(change().sentence)}</p>
            <Show when={change().worse.length > 0}>
              <p>
                <Badge tone="danger">{t`Worse`}</Badge> <span class="mono">{change().worse.join(", ")}</span>
              </p>
            </Show>
            <Show when={change().better.length > 0}>
              <p>
                <Badge tone="success">{t`Better`}</Badge>{" "}
                <span class="mono">{change().better.join(", ")}</span>
              </p>
            </Show>
          </div>
        )}
      </For>
    </section>
  );
}
