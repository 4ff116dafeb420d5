import { createMemo, For, Show } from "solid-js";
import type { TurnRow } from "../../worker/overview/views.ts";
import { t } from "../i18n/index.ts";
import { priceLabel, tokenLabel } from "../inspector/labels.ts";
import { Badge } from "../kit/badge.tsx";
import { formatCount } from "../kit/format.ts";
import { isRunning } from "../state/conversation.ts";
import { shareLabel, timeLabel } from "./labels.ts";
import { totalsOf } from "./rows.ts";

/** The sums of the rows that the filters leave. `count` is the number of all turns. */
export function TotalsBar(props: { rows: TurnRow[]; count: number }) {
  const totals = createMemo(() => totalsOf(props.rows));
  const figures = () => {
    const { calls, problems, tokens, cachedShare, time, price } = totals();
    const shown = props.rows.length === props.count ? "" : `${formatCount(props.rows.length)} / `;
    return [
      { name: t`Turns`, value: shown + formatCount(props.count) },
      { name: t`Calls`, value: formatCount(calls) },
      { name: t`Problems`, value: formatCount(problems) },
      { name: t`Tokens in`, value: tokenLabel(tokens.inputTokens, tokens.estimated) },
      { name: t`Tokens out`, value: tokenLabel(tokens.outputTokens, tokens.estimated) },
      { name: t`Cached`, value: shareLabel(cachedShare) },
      { name: t`Time`, value: timeLabel(time) },
      ...(price ? [{ name: t`Price`, value: priceLabel(price) }] : []),
    ];
  };
  return (
    <section class="overview-totals row wrap small" aria-label={t`Totals`}>
      <dl class="row wrap numeric">
        <For each={figures()} keyed={false}>
          {(figure) => (
            <div>
              <dt class="muted">{figure().name}</dt> <dd>{figure().value}</dd>
            </div>
          )}
        </For>
      </dl>
      <Show when={isRunning()}>
        <Badge tone="accent">{t`Running`}</Badge>
      </Show>
      <Show when={totals().tokens.estimated || totals().time?.estimated}>
        <span class="muted at-end">{t`~ marks an estimate`}</span>
      </Show>
    </section>
  );
}
