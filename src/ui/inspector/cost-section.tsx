import { createMemo, For, Show } from "solid-js";
import type { Breakdown } from "../../analysis/breakdown.ts";
import type { Price } from "../../analysis/price.ts";
import { worker } from "../../worker/client.ts";
import type { CostView, Place, TurnView } from "../../worker/inspector/views.ts";
import { sentenceGap, t } from "../i18n/index.ts";
import { Answer } from "../kit/answer.tsx";
import { Badge } from "../kit/badge.tsx";
import { Button } from "../kit/button.tsx";
import { formatCount } from "../kit/format.ts";
import { createQuery } from "../kit/query.ts";
import { messages, settings } from "../state/conversation.ts";
import { openPanel } from "../state/layout.ts";
import { ContextChart } from "./context-chart.tsx";
import { priceLabel, tokenLabel } from "./labels.ts";
import { TokenBar, TokenTable } from "./token-bar.tsx";

export function CostSection(props: { place: Place; turn: TurnView }) {
  const cost = createQuery(
    () => ({ place: props.place, after: [messages(), settings()] }),
    ({ place }) => worker.inspector.cost(place),
    { quiet: true },
  );
  const chosen = createMemo(() => cost()?.turns.find(({ messageId }) => messageId === props.place.messageId));
  return (
    <Answer to={cost}>
      {(view) => (
        <div class="inspector-columns">
          <Show
            when={chosen()?.breakdown}
            fallback={<p class="muted">{t`This turn's cost is known once it has ended.`}</p>}
          >
            {(breakdown) => <PromptCost breakdown={breakdown()} rendered={chosen()?.rendered} />}
          </Show>
          <Show when={view().turns.length > 0}>
            <div class="stack">
              <h3>{t`Context over the turns`}</h3>
              <ContextChart turns={view().turns} chosen={chosen()} />
              <UsageTable turn={props.turn} total={view().total} />
            </div>
          </Show>
        </div>
      )}
    </Answer>
  );
}

/** Tokenizers differ by less than this. */
const PLAUSIBLE_FACTOR = 2;

function PromptCost(props: { breakdown: Breakdown; rendered?: boolean }) {
  const reported = () => props.breakdown.reported !== undefined;
  const caveat = () => {
    const { total, estimated } = props.breakdown;
    if (props.rendered)
      return t`No request was recorded for this turn. This is how we would render its history.`;
    const apart = Math.max(total / estimated, estimated / total) > PLAUSIBLE_FACTOR;
    return (
      apart &&
      t`The two are far apart, so the model did not get the text that was recorded. Take the parts as rough.`
    );
  };
  return (
    <div class="stack">
      <div class="row">
        <h3 class="numeric">{t`This request: ${tokenLabel(props.breakdown.total, !reported())} tokens`}</h3>
        <Badge tone={reported() ? "accent" : "neutral"}>{reported() ? t`reported` : t`estimated`}</Badge>
      </div>
      <TokenBar breakdown={props.breakdown} />
      <TokenTable breakdown={props.breakdown} eachTool />
      <p class="hint">
        {reported()
          ? t`The parts are our estimates, scaled from ${formatCount(props.breakdown.estimated)} to the reported total.`
          : t`No usage was reported, so these are our own estimates.`}
        {sentenceGap()}
        {caveat()}
      </p>
    </div>
  );
}

/** The rows that are parts of the one above. */
const SUBROWS = new Set([1, 2, 4]);

function UsageTable(props: { turn: TurnView; total: CostView["total"] }) {
  const count = (tokens: number | undefined, estimated = false) =>
    tokens === undefined ? undefined : tokenLabel(tokens, estimated);
  const money = (price: Price | undefined) => price && priceLabel(price);
  const rows = () => {
    const { usage, estimate, price } = props.turn;
    const { total } = props;
    const guessed = price?.basis === "estimated";
    return [
      [
        t`Tokens in`,
        count(usage?.inputTokens),
        count(estimate?.inputTokens, true),
        count(total.inputTokens, total.estimated),
      ],
      [t`of which cached`, count(usage?.cacheReadTokens), undefined, count(total.cacheReadTokens)],
      [
        t`of which written to the cache`,
        count(usage?.cacheWriteTokens),
        undefined,
        count(total.cacheWriteTokens),
      ],
      [
        t`Tokens out`,
        count(usage?.outputTokens),
        count(estimate?.outputTokens, true),
        count(total.outputTokens, total.estimated),
      ],
      [t`of which reasoning`, count(usage?.reasoningTokens), undefined, count(total.reasoningTokens)],
      [t`Price`, guessed ? undefined : money(price), guessed ? money(price) : undefined, money(total.price)],
    ];
  };
  return (
    <>
      <table class="inspector-table">
        <thead>
          <tr>
            <th scope="col">{t`Usage`}</th>
            <th scope="col">{t`Reported`}</th>
            <th scope="col">{t`Estimated`}</th>
            <th scope="col">{t`All turns`}</th>
          </tr>
        </thead>
        <tbody>
          <For each={rows()} keyed={false}>
            {(row, index) => (
              <tr class={{ "inspector-subrow": SUBROWS.has(index) }}>
                <th scope="row">{row()[0]}</th>
                <For each={row().slice(1)} keyed={false}>
                  {(cell) => <td>{cell() ?? "–"}</td>}
                </For>
              </tr>
            )}
          </For>
        </tbody>
      </table>
      <Show when={!props.total.price}>
        <div class="row">
          <p class="hint grow">{t`No prices are known for this model.`}</p>
          <Button small onClick={() => openPanel("settings")}>{t`Enter prices`}</Button>
        </div>
      </Show>
    </>
  );
}
