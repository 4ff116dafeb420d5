import { Show } from "solid-js";
import { t } from "../i18n/index.ts";
import { formatCount } from "../kit/format.ts";

export function Tokens(props: { count: number | undefined }) {
  return (
    <span class="server-tokens small numeric">
      <Show when={props.count !== undefined}>{t`~${formatCount(props.count ?? 0)} tokens`}</Show>
    </span>
  );
}

export function totalOf(costs: ReadonlyMap<string, number>): string {
  return formatCount([...costs.values()].reduce((sum, tokens) => sum + tokens, 0));
}
