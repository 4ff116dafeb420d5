import type { JSX } from "@solidjs/web";
import { Play } from "lucide";
import { createSignal, Show } from "solid-js";
import type { Budget } from "../../evals/experiments/budget.ts";
import type { GivenPrices } from "../../worker/experiments/tasks.ts";
import { sentenceGap, t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { NumberField } from "../kit/entry-fields.tsx";
import { FailureView } from "../kit/failure-view.tsx";
import { formatCompact, formatCost, formatCount } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { settings } from "../state/conversation.ts";
import "./experiments.css";

/** The most that an experiment can spend, the cap that decides it, and the button that agrees to it. */
export function BudgetForm<Wish>(props: {
  wish: Wish;
  /** Without a cap, the usual one. */
  budgetOf: (wish: Wish, cap: number | undefined, prices: GivenPrices) => Promise<Budget>;
  action: string;
  onStart: (cap: number) => Promise<unknown>;
  /** Beside the reason why it cannot begin. */
  children?: JSX.Element;
}) {
  const [cap, setCap] = createSignal<number>();
  const budget = createQuery(
    () => ({
      ask: props.budgetOf,
      wish: props.wish,
      cap: cap(),
      prices: { model: settings().model, prices: settings().prices },
    }),
    (asked) => asked.ask(asked.wish, asked.cap, asked.prices),
    { quiet: true },
  );
  const cost = ({ dollars }: Budget) => (dollars === undefined ? t`Not known` : formatCost(dollars));
  return (
    <div class="stack">
      <FailureView failure={budget.failure()} quiet>
        <Show when={budget.failure()?.code === "suite-too-small"}>{props.children}</Show>
      </FailureView>
      <Show when={budget()}>
        {(most) => (
          <>
            <dl class="budget boxed">
              <Figure name={t`Requests`} value={`≤ ${formatCount(most().requests)}`} />
              <Figure name={t`Tokens in`} value={`≤ ${formatCompact(most().inputTokens)}`} />
              <Figure name={t`Tokens out`} value={`≤ ${formatCompact(most().outputTokens)}`} />
              <Figure name={t`Cost`} value={(most().dollars ? "≤ " : "") + cost(most())} />
            </dl>
            <p class="hint">
              {t`It stops as soon as it has its answer. No tool is executed.`}
              {sentenceGap()}
              {most().dollars === undefined && t`Enter the model's prices in Settings to see the cost.`}
            </p>
          </>
        )}
      </Show>
      <Show when={budget() ?? cap()}>
        <div class="budget-actions row wrap">
          <NumberField
            label={t`Cap on requests`}
            whole
            min={1}
            max={100_000}
            placeholder={String(budget()?.requests ?? "")}
            value={cap()}
            onChange={setCap}
          />
          <Button
            variant="primary"
            icon={Play}
            disabled={!budget()}
            onClick={() => props.onStart(cap() ?? budget()?.requests ?? 0)}
          >
            {props.action}
          </Button>
        </div>
      </Show>
    </div>
  );
}

export function Figure(props: { name: string; value: string }) {
  return (
    <div>
      <dt class="hint">{props.name}</dt>
      <dd class="numeric">{props.value}</dd>
    </div>
  );
}
