import { createMemo, For, Show } from "solid-js";
import type { UnusedTools } from "../../analysis/findings/run/tool-spending.ts";
import type { RowFinding, TurnRow } from "../../worker/overview/views.ts";
import { t, translate } from "../i18n/index.ts";
import { priceLabel, SEVERITY_ICONS, SEVERITY_TONES, tokenLabel } from "../inspector/labels.ts";
import { Button } from "../kit/button.tsx";
import { Disclosure } from "../kit/disclosure.tsx";
import { formatCount } from "../kit/format.ts";
import { Icon } from "../kit/icon.tsx";
import { runFindings } from "./rows.ts";

/** What only the whole run shows. A sound run has none. */
export function RunFindings(props: {
  rows: TurnRow[];
  unusedTools: UnusedTools | undefined;
  onInspect: (messageId: string) => void;
}) {
  const findings = createMemo(() => runFindings(props.rows));
  return (
    <Show when={findings().length > 0 || props.unusedTools}>
      <section class="run-findings" aria-label={t`Findings of the run`}>
        <Show when={props.unusedTools}>{(unused) => <Unused unused={unused()} />}</Show>
        <For each={findings()} keyed={({ finding }) => finding.title}>
          {(entry) => (
            <Disclosure
              summary={
                <Heading
                  severity={entry().finding.severity}
                  title={entry().finding.title}
                  note={
                    entry().turns === 1
                      ? t`at turn ${entry().first.number}`
                      : t`on ${formatCount(entry().turns)} turns, the first of them turn ${entry().first.number}`
                  }
                />
              }
            >
              <p>{translate(entry().finding.explanation ?? "")}</p>
              <Button
                small
                onClick={() => props.onInspect(entry().first.messageId)}
              >{t`Inspect turn ${entry().first.number}`}</Button>
            </Disclosure>
          )}
        </For>
      </section>
    </Show>
  );
}

function Heading(props: Pick<RowFinding, "severity" | "title"> & { note: string }) {
  return (
    <>
      <span class="run-finding-icon" data-tone={SEVERITY_TONES[props.severity]}>
        <Icon icon={SEVERITY_ICONS[props.severity]} size={13} />
      </span>
      <span>
        {translate(props.title)} <span class="muted numeric">{props.note}</span>
      </span>
    </>
  );
}

function costLabel(tools: UnusedTools["tools"]): string {
  const tokens = tools.reduce((sum, tool) => sum + tool.tokens, 0);
  const dollars = tools.reduce((sum, tool) => sum + (tool.dollars ?? 0), 0);
  const price = dollars > 0 ? ` · ${priceLabel({ dollars, basis: "estimated" })}` : "";
  return t`${tokenLabel(tokens, true)} tokens` + price;
}

function Unused(props: { unused: UnusedTools }) {
  return (
    <Disclosure
      summary={<Heading severity="note" title={props.unused.title} note={costLabel(props.unused.tools)} />}
    >
      <p>{translate(props.unused.explanation)}</p>
      <dl class="pairs">
        <For each={props.unused.tools} keyed={(tool) => tool.key}>
          {(tool) => (
            <>
              <dt class="mono">{tool().key}</dt>
              <dd class="numeric">{costLabel([tool()])}</dd>
            </>
          )}
        </For>
      </dl>
    </Disclosure>
  );
}
